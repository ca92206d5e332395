package dev.silt.table.dml;

import dev.silt.columnar.BadInputException;

/**
 * Several source rows of a merge would change the same target row. Callers can use {@link #problem} to word their own
 * remedy.
 */
public final class RepeatedKeyException extends BadInputException {
    private static final long serialVersionUID = 1L;

    private final String problem;

    RepeatedKeyException(String problem) {
        super(problem + " Give each key once, or name the column by which the latest wins with sequenceBy(...).");
        this.problem = problem;
    }

    /** The message without its remedy. */
    public String problem() {
        return problem;
    }
}
