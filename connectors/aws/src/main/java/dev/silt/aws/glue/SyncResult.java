package dev.silt.aws.glue;

import java.util.List;

/**
 * What {@link GlueCatalog#sync} did.
 *
 * @param table the entry's name, as {@code database.table} in lower case
 * @param version the version of the Delta table whose schema the entry has
 * @param warnings sentences about features that Athena is not known to read
 */
public record SyncResult(String table, Change change, long version, List<String> warnings) {
    /** What a call did to an entry or a crawler. */
    public enum Change {
        CREATED,
        UPDATED,
        UNCHANGED
    }
}
