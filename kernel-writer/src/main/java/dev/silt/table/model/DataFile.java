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
 * @param partitionValues the values as the log serializes them, by physical column name
 * @param statistics the {@code stats} JSON exactly as in the log, so that no number is rounded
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

    /** Creates the action for a new file, from its unencoded path relative to the table's folder. */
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

    /** The total size of these files, in bytes. */
    public static long totalSize(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::size).sum();
    }

    /** The path with its URI encoding removed. */
    public String storagePath() {
        return FilePaths.decode(path);
    }

    /** The path and deletion vector id, which together identify a logical file in the log. */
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

    /** A mutable copy of the fields that the {@code with} methods change. */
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
            // Statistics are only used to skip files, so treating unreadable ones as absent is safe.
            return Map.of();
        }
    }
}
