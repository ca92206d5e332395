package dev.silt.table.model;

import dev.silt.columnar.Internal;
import dev.silt.table.storage.FilePaths;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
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
    @Internal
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

    /** The bytes of these files together. */
    public static long totalSize(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::size).sum();
    }

    /** The path to hand to the table's storage. */
    public String storagePath() {
        return FilePaths.decode(path);
    }

    @Internal
    public FileKey key() {
        return FileKey.of(path, deletionVector);
    }

    /** Whether Silt wrote the file, so that its statistics and its order are as Silt promises. */
    @Internal
    public boolean isBySilt() {
        return path.startsWith("silt-", path.lastIndexOf('/') + 1);
    }

    @Internal
    public DataFile withDataChange(boolean changesData) {
        return changesData == dataChange ? this : with(draft -> draft.dataChange = changesData);
    }

    @Internal
    public DataFile withTags(Map<String, @Nullable String> newTags) {
        return with(draft -> draft.tags = newTags);
    }

    @Internal
    public DataFile withStatistics(@Nullable String newStatistics) {
        return with(draft -> draft.statistics = newStatistics);
    }

    @Internal
    public DataFile withRowIds(long firstRowId, long commitVersion) {
        return with(draft -> {
            draft.baseRowId = firstRowId;
            draft.defaultRowCommitVersion = commitVersion;
        });
    }

    @Internal
    public DataFile withClusteringProvider(@Nullable String provider) {
        return with(draft -> draft.clusteringProvider = provider);
    }

    @Internal
    public DataFile withDeletionVector(DeletionVector vector, String newStatistics) {
        return withStatistics(newStatistics).with(draft -> draft.deletionVector = vector);
    }

    /** The action that takes this file out of the table. */
    @Internal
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

    private DataFile with(Consumer<Draft> change) {
        Draft draft = new Draft();
        change.accept(draft);
        return new DataFile(
                path,
                partitionValues,
                size,
                modificationTime,
                draft.dataChange,
                draft.statistics,
                draft.tags,
                draft.deletionVector,
                draft.baseRowId,
                draft.defaultRowCommitVersion,
                draft.clusteringProvider);
    }

    /** What can differ between two actions for one file. */
    private final class Draft {
        boolean dataChange = dataChange();

        @Nullable
        String statistics = statistics();

        Map<String, @Nullable String> tags = tags();

        @Nullable
        DeletionVector deletionVector = deletionVector();

        @Nullable
        Long baseRowId = baseRowId();

        @Nullable
        Long defaultRowCommitVersion = defaultRowCommitVersion();

        @Nullable
        String clusteringProvider = clusteringProvider();
    }

    /** The statistics as a JSON object, which is empty if they are absent or unreadable. */
    @Internal
    public Map<?, ?> parseStatistics() {
        try {
            return statistics != null
                            && Json.read(statistics.getBytes(StandardCharsets.UTF_8)) instanceof Map<?, ?> object
                    ? object
                    : Map.of();
        } catch (IOException | NumberFormatException notJson) {
            // Statistics only ever save work, so a file with unreadable ones is read.
            return Map.of();
        }
    }
}
