package dev.silt.columnar.memory;

import dev.silt.columnar.BadInputException;

/** A value or row exceeds what {@link HeapLimit} allows. A caller that knows the file and row adds them. */
public final class TooLargeException extends BadInputException {
    private static final long serialVersionUID = 1L;

    private final String problem;

    TooLargeException(String problem) {
        super(Character.toUpperCase(problem.charAt(0)) + problem.substring(1) + ".");
        this.problem = problem;
    }

    /** The size and the heap that it needs, as a sentence without its full stop. */
    public String problem() {
        return problem;
    }
}
