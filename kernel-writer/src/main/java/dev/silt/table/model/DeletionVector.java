package dev.silt.table.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor of a deletion vector: where the bitmap of a data file's deleted rows is stored.
 *
 * @param storageType {@code u} for a file in the table's folder, {@code p} for one at an absolute path, {@code i} for
 *     inline
 * @param cardinality the number of deleted rows
 */
public record DeletionVector(
        String storageType, String pathOrInlineDv, @Nullable Integer offset, int sizeInBytes, long cardinality)
        implements Serializable {

    String uniqueId() {
        return storageType + pathOrInlineDv + (offset == null ? "" : "@" + offset);
    }
}
