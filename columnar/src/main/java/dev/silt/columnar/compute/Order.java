package dev.silt.columnar.compute;

import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Spark's order of values: NaN equals itself and is above everything, -0.0 equals 0.0, and strings compare by their
 * UTF-8 bytes.
 */
public final class Order {
    private static final long INFINITY_BITS = 0x7ff0000000000000L;

    /** The {@link #floatingKey} of every NaN. */
    public static final long NAN_KEY = INFINITY_BITS + 1;

    private Order() {}

    /** Maps a double's bits to a long that compares, as a signed number, the way the double does. */
    public static long floatingKey(long bits) {
        long magnitude = bits & Long.MAX_VALUE;
        long sign = bits >> 63;
        return magnitude > INFINITY_BITS ? NAN_KEY : (magnitude ^ sign) - sign;
    }

    /** The bits of a double that has this {@link #floatingKey}; zero comes back as 0.0. */
    public static long floatingBits(long key) {
        return key < 0 ? -key | Long.MIN_VALUE : key;
    }

    /** Returns whether values of the type can be ordered. Only types that are or contain maps or variants cannot. */
    public static boolean exists(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream().allMatch(field -> exists(field.getDataType()));
        }
        return type instanceof ArrayType array
                ? exists(array.getElementType())
                : Kind.of(type).isOrderedScalar();
    }

    /** Compares two values as a {@link LongVector} of this kind holds them. */
    public static int compare(Kind kind, long left, long right) {
        return kind.isFloating() ? Long.compare(floatingKey(left), floatingKey(right)) : Long.compare(left, right);
    }

    /** Compares two values as a {@link BytesVector} of this kind holds them. */
    public static int compare(
            Kind kind, byte[] left, int leftStart, int leftEnd, byte[] right, int rightStart, int rightEnd) {
        // Check for empty values: a null row may have one even in a decimal column, and so may a dictionary.
        if (kind == Kind.WIDE_DECIMAL
                && leftStart < leftEnd
                && rightStart < rightEnd
                && left[leftStart] != right[rightStart]) {
            return Byte.compare(left[leftStart], right[rightStart]);
        }
        return Arrays.compareUnsigned(left, leftStart, leftEnd, right, rightStart, rightEnd);
    }

    /** Compares two rows, neither null, of vectors of one type that is not nested. */
    public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
        if (left instanceof LongVector longs) {
            return compare(left.kind(), longs.getLong(leftRow), ((LongVector) right).getLong(rightRow));
        }
        BytesVector a = (BytesVector) left;
        BytesVector b = (BytesVector) right;
        return compare(
                left.kind(), a.data(), a.start(leftRow), a.end(leftRow), b.data(), b.start(rightRow), b.end(rightRow));
    }

    /** Compares two Java values of one type that is not nested. */
    public static int compareValues(DataType type, Object left, Object right) {
        if (type instanceof DecimalType) {
            return ((BigDecimal) left).compareTo((BigDecimal) right);
        }
        Kind kind = Kind.of(type);
        return kind.isBytes()
                ? Arrays.compareUnsigned(Values.toBytes(type, left), Values.toBytes(type, right))
                : compare(kind, Values.toLong(type, left), Values.toLong(type, right));
    }
}
