package dev.silt.columnar.rows;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A value of a vector that cannot be stored. Column-at-a-time code knows only its index, so each enclosing struct and
 * list adds its part of the place on the way out.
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

    /** A value as a message shows it: cut short, and in quotes if it is text. */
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

    /** The same fault, for code that saw only the value. */
    public BadValueException inRow(int row) {
        return new BadValueException(row, column, problem);
    }

    /** The same fault, seen from the list vector whose elements it is in. */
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
