package dev.silt.table.model;

import dev.silt.columnar.InvalidCallException;

/** There is no Delta table at a location, or of a name. */
public final class TableNotFoundException extends InvalidCallException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception for a location that has no Delta log. */
    public TableNotFoundException(String location) {
        this(location, " is not a Delta table: it has no commits in a _delta_log folder.");
    }

    private TableNotFoundException(String table, String problem) {
        super(table + problem);
    }

    /** Creates the exception for a name that its catalog does not know. */
    public static TableNotFoundException ofName(String name) {
        return new TableNotFoundException(
                name, " is not a table in its catalog. In SQL, SHOW TABLES lists those that are.");
    }
}
