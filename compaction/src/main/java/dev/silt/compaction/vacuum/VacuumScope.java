package dev.silt.compaction.vacuum;

import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.storage.FilePaths;
import java.util.Set;
import java.util.TreeSet;

/** The part of a table's folder in which vacuum may delete: not hidden names, and not tables inside it. */
final class VacuumScope {
    static final String CHANGE_FILES = "_change_data";
    // UniForm keeps Iceberg's view of the table here, and the Delta log names none of it.
    private static final String ICEBERG_METADATA = "metadata";

    private final Set<String> partitionColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> nestedTables;

    /**
     * The scope in one table.
     *
     * @param earlierColumns the partition columns of the tombstones, since the table may have been partitioned otherwise
     * @param nestedTables folders, each with a final slash
     */
    VacuumScope(TableMetadata metadata, Set<String> earlierColumns, Set<String> nestedTables) {
        this.nestedTables = nestedTables;
        partitionColumns.addAll(new ColumnMapping(metadata).partitionKeys());
        partitionColumns.addAll(earlierColumns);
    }

    /** Whether a file, or a folder given with a final slash, is the table's to delete. */
    boolean includes(String path) {
        int start = 0;
        for (int slash; (slash = path.indexOf('/', start)) >= 0; start = slash + 1) {
            if (!isOwnFolder(path.substring(start, slash)) || nestedTables.contains(path.substring(0, slash + 1))) {
                return false;
            }
        }
        return !isHidden(path.substring(start));
    }

    private boolean isOwnFolder(String name) {
        if (!isHidden(name)) {
            return !name.isEmpty() && !name.equals(ICEBERG_METADATA);
        }
        int equals = name.indexOf('=');
        return equals < 0
                ? name.equals(CHANGE_FILES)
                : partitionColumns.contains(FilePaths.decode(name.substring(0, equals)));
    }

    private static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".");
    }
}
