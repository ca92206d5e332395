package dev.silt.table.model;

import dev.silt.columnar.Internal;
import dev.silt.table.storage.FilePaths;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file of the change data feed: a {@code cdc} action.
 *
 * @param path URI-encoded, as in the log; see {@link #storagePath}
 */
@Internal
public record ChangeFile(
        String path, Map<String, @Nullable String> partitionValues, long size, Map<String, @Nullable String> tags)
        implements Action {

    public ChangeFile {
        partitionValues = Maps.copy(partitionValues);
        tags = Maps.copy(tags);
    }

    /** The path with its URI encoding removed. */
    public String storagePath() {
        return FilePaths.decode(path);
    }
}
