package dev.silt.table.model;

import dev.silt.table.storage.FilePaths;
import java.io.Serializable;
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
}
