package dev.silt.text;

import dev.silt.columnar.BadRowException;
import org.jspecify.annotations.Nullable;

/**
 * A parse error whose line is not yet known. The parser catches it and throws a {@link BadRowException} with the line.
 */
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
