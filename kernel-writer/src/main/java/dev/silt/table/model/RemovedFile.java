package dev.silt.table.model;

import dev.silt.columnar.Internal;
import dev.silt.table.storage.FilePaths;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A tombstone: a {@code remove} action. Old writers leave out the partition values and the size.
 *
 * @param path URI-encoded, as in the log; see {@link #storagePath}
 */
@Internal
public record RemovedFile(
        String path,
        @Nullable Long deletionTimestamp,
        boolean dataChange,
        @Nullable Map<String, @Nullable String> partitionValues,
        @Nullable Long size,
        Map<String, @Nullable String> tags,
        @Nullable DeletionVector deletionVector,
        @Nullable Long baseRowId,
        @Nullable Long defaultRowCommitVersion)
        implements Action {

    public RemovedFile {
        partitionValues = partitionValues == null ? null : Maps.copy(partitionValues);
        tags = Maps.copy(tags);
    }

    /** The action that takes a file out of the table. */
    public static RemovedFile of(DataFile file, long deletionTimestamp, boolean dataChange) {
        return new RemovedFile(
                file.path(),
                deletionTimestamp,
                dataChange,
                file.partitionValues(),
                file.size(),
                file.tags(),
                file.deletionVector(),
                file.baseRowId(),
                file.defaultRowCommitVersion());
    }

    /** The path with its URI encoding removed. */
    public String storagePath() {
        return FilePaths.decode(path);
    }

    public RemovedFile withoutDataChange() {
        return new RemovedFile(
                path,
                deletionTimestamp,
                false,
                partitionValues,
                size,
                tags,
                deletionVector,
                baseRowId,
                defaultRowCommitVersion);
    }

    public FileKey key() {
        return FileKey.of(path, deletionVector);
    }
}
