package dev.silt.table.model;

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

    /** What identifies the file in the log. Two actions with the same key concern the same rows. */
    public FileKey key() {
        return FileKey.of(path, deletionVector);
    }

    /** A copy with another {@code dataChange} flag. */
    public DataFile withDataChange(boolean changesData) {
        return changesData == dataChange ? this : with(draft -> draft.dataChange = changesData);
    }

    /** A copy with exactly these tags. */
    public DataFile withTags(Map<String, @Nullable String> newTags) {
        return with(draft -> draft.tags = newTags);
    }

    /** A copy with other statistics. */
    public DataFile withStatistics(@Nullable String newStatistics) {
        return with(draft -> draft.statistics = newStatistics);
    }

    /** A copy with the two fields of row tracking. */
    public DataFile withRowIds(long firstRowId, long commitVersion) {
        return with(draft -> {
            draft.baseRowId = firstRowId;
            draft.defaultRowCommitVersion = commitVersion;
        });
    }

    /** A copy with another clustering provider. */
    public DataFile withClusteringProvider(@Nullable String provider) {
        return with(draft -> draft.clusteringProvider = provider);
    }

    /** A copy with a deletion vector, and the statistics that go with it. */
    public DataFile withDeletionVector(DeletionVector vector, @Nullable String newStatistics) {
        return withStatistics(newStatistics).with(draft -> draft.deletionVector = vector);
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
