package dev.silt.text;

import dev.silt.columnar.BadRowException;
import org.jspecify.annotations.Nullable;

/** A fault in the value that is being parsed. The parser knows the line, and makes a {@link BadRowException} of it. */
final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String column;
    private final String problem;

    BadValue(Cells cells, String problem) {
        super(problem);
        this.column = cells.path();
        this.problem = problem;
    }

    BadRowException at(String place) {
        return new BadRowException(place, column, problem);
    }
}
