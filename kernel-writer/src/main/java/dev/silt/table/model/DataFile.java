package dev.silt.table.model;

import dev.silt.table.storage.FilePaths;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file of the table: an {@code add} action.
 *
 * @param path URI-encoded, as in the log; see {@link #storagePath}
 * @param partitionValues text by physical column name; see {@link PartitionValues}
 * @param statistics JSON text, which no parser has had the chance to round
 */
public record DataFile(
        String path,
        Map<String, @Nullable String> partitionValues,
        long size,
        long modificationTime,
        boolean dataChange,
        @Nullable String statistics,
        Map<String, @Nullable String> tags,
        @Nullable DeletionVector deletionVector,
        @Nullable Long baseRowId,
        @Nullable Long defaultRowCommitVersion,
        @Nullable String clusteringProvider)
        implements Action {

    public DataFile {
        partitionValues = Maps.copy(partitionValues);
        tags = Maps.copy(tags);
    }

    /** A file that was just written, at a plain path of the table's storage. */
    public static DataFile of(
            String storagePath,
            Map<String, @Nullable String> partitionValues,
            long size,
            long modificationTime,
            @Nullable String statistics) {
        String path = FilePaths.encode(storagePath);
        return new DataFile(
                path, partitionValues, size, modificationTime, true, statistics, Map.of(), null, null, null, null);
    }

    public static long totalSize(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::size).sum();
    }

    /** The path to hand to the table's storage. */
    public String storagePath() {
        return FilePaths.decode(path);
    }

    public FileKey key() {
        return FileKey.of(path, deletionVector);
    }

    public DataFile withDataChange(boolean changesData) {
        return changesData == dataChange ? this : with(changesData, statistics, tags, deletionVector);
    }

    public DataFile withTags(Map<String, @Nullable String> newTags) {
        return with(dataChange, statistics, newTags, deletionVector);
    }

    public DataFile withStatistics(@Nullable String newStatistics) {
        return with(dataChange, newStatistics, tags, deletionVector);
    }

    public DataFile withRowIds(long firstRowId, long commitVersion) {
        return new DataFile(
                path,
                partitionValues,
                size,
                modificationTime,
                dataChange,
                statistics,
                tags,
                deletionVector,
                firstRowId,
                commitVersion,
                clusteringProvider);
    }

    public DataFile withClusteringProvider(@Nullable String provider) {
        return new DataFile(
                path,
                partitionValues,
                size,
                modificationTime,
                dataChange,
                statistics,
                tags,
                deletionVector,
                baseRowId,
                defaultRowCommitVersion,
                provider);
    }

    public DataFile withDeletionVector(DeletionVector vector, String newStatistics) {
        return with(dataChange, newStatistics, tags, vector);
    }

    /** The action that takes this file out of the table. */
    public RemovedFile removed(long deletionTimestamp, boolean changesData) {
        return new RemovedFile(
                path,
                deletionTimestamp,
                changesData,
                partitionValues,
                size,
                tags,
                deletionVector,
                baseRowId,
                defaultRowCommitVersion);
    }

    private DataFile with(
            boolean changesData,
            @Nullable String newStatistics,
            Map<String, @Nullable String> newTags,
            @Nullable DeletionVector vector) {
        return new DataFile(
                path,
                partitionValues,
                size,
                modificationTime,
                changesData,
                newStatistics,
                newTags,
                vector,
                baseRowId,
                defaultRowCommitVersion,
                clusteringProvider);
    }
}
