package dev.silt.columnar.rows;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A value that cannot be converted. Code that works on one column knows only the value's index. Each enclosing struct
 * adds its field name and each enclosing list maps the index to its own row, until {@link #at} turns it into a
 * {@link BadRowException}.
 */
public final class BadValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_CHARACTERS = 60;

    private final int index;
    private final @Nullable String column;
    private final String problem;

    public BadValueException(int index, String problem) {
        this(index, null, problem);
    }

    private BadValueException(int index, @Nullable String column, String problem) {
        super(problem);
        this.index = index;
        this.column = column;
        this.problem = problem;
    }

    public static BadValueException tooLarge(int index) {
        return new BadValueException(index, "the value is over the limit of " + (Limits.VALUE_BYTES >> 20) + " MiB");
    }

    public static BadValueException inexact(int index, @Nullable Object value, DataType type) {
        return new BadValueException(index, show(value) + " does not fit " + TypeNames.withArticle(type) + " exactly");
    }

    /** Formats a value for an error message: truncated, and in quotes if it is text. */
    public static String show(@Nullable Object value) {
        String text = value instanceof byte[] bytes ? bytes.length + " bytes" : String.valueOf(value);
        if (text.codePointCount(0, text.length()) > SHOWN_CHARACTERS) {
            text = text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARACTERS)) + "...";
        }
        return value instanceof CharSequence ? '"' + text + '"' : text;
    }

    public BadValueException inField(String name) {
        return new BadValueException(index, column == null ? name : name + "." + column, problem);
    }

    /** Returns a copy with this row index, for errors that were thrown by code that did not know it. */
    public BadValueException inRow(int row) {
        return new BadValueException(row, column, problem);
    }

    /** Returns a copy whose index is that of the list containing the element, given the list vector's offsets. */
    public BadValueException inList(int[] offsets) {
        int row = 0;
        while (offsets[row + 1] <= index) {
            row++;
        }
        return new BadValueException(row, column, problem);
    }

    public BadRowException at(Batch.Origin origin) {
        return new BadRowException(origin.describe(index), column, problem);
    }
}
