package dev.silt.table.log;

import dev.silt.columnar.SiltException;

/** There is no Delta table at a location. */
public final class TableNotFoundException extends SiltException {
    private static final long serialVersionUID = 1L;

    TableNotFoundException(String location) {
        super(location + " is not a Delta table: it has no commits in a _delta_log folder.");
    }
}
