package dev.silt.table.model;

import dev.silt.columnar.InvalidCallException;

/** There is no Delta table at a location. */
public final class TableNotFoundException extends InvalidCallException {
    private static final long serialVersionUID = 1L;

    /** The message names the location. */
    public TableNotFoundException(String location) {
        super(location + " is not a Delta table: it has no commits in a _delta_log folder.");
    }
}
