package dev.silt.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.Base64;
import java.util.Objects;

/** The text of a value that is not nested, with nothing lost. */
final class ScalarText {
    private ScalarText() {}

    static String of(Vector vector, int row) {
        long value = vector instanceof LongVector longs ? longs.getLong(row) : 0;
        return switch (vector.kind()) {
            case BYTE, SHORT, INT, LONG -> Long.toString(value);
            case FLOAT -> NumberOutput.toString((float) Double.longBitsToDouble(value), true);
            case DOUBLE -> NumberOutput.toString(Double.longBitsToDouble(value), true);
            case DATE -> DateTimeText.formatDate(value);
            case TIMESTAMP -> DateTimeText.formatTimestamp(value, 'T') + "Z";
            case TIMESTAMP_NTZ -> DateTimeText.formatTimestamp(value, 'T');
            case BINARY -> Base64.getEncoder().encodeToString((byte[]) Objects.requireNonNull(vector.get(row)));
            default -> ValueText.format(vector.type(), vector.get(row));
        };
    }
}
