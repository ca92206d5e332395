package dev.silt.table.model;

import dev.silt.table.storage.FilePaths;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The identity of a logical file in the log: its path and the id of its deletion vector.
 *
 * @param path decoded, since writers differ in what they escape
 */
public record FileKey(String path, @Nullable String deletionVectorId) implements Serializable {
    static FileKey of(String encodedPath, @Nullable DeletionVector deletionVector) {
        String path = FilePaths.decode(encodedPath);
        // One local file can be spelled /a, file:/a and file:///a.
        path = path.startsWith("file:/") ? path.replaceFirst("^file:(//(?=/))?", "") : path;
        return new FileKey(path, deletionVector == null ? null : deletionVector.uniqueId());
    }

    // Written by hand, because a record's generated equals and hashCode would slow a process's first commit.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileKey that
                && path.equals(that.path)
                && Objects.equals(deletionVectorId, that.deletionVectorId);
    }

    @Override
    public int hashCode() {
        return 31 * path.hashCode() + Objects.hashCode(deletionVectorId);
    }
}
