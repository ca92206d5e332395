package dev.silt.table.schema;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DecimalType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a column's arrays hold only values of its type, which the arrays of a caller or of a damaged file need
 * not. Each check first takes the whole array in one tight loop, and looks at rows and nulls only if that finds
 * something.
 */
final class ValueChecks {
    private @Nullable BytesVector validDictionary;

    void check(Vector vector) {
        if (vector instanceof BytesVector bytes) {
            checkBytes(bytes);
            if (vector.kind() == Kind.VARIANT) {
                checkVariants(bytes);
            }
            return;
        }
        LongVector longs = (LongVector) vector;
        switch (vector.kind()) {
            case BOOLEAN -> checkRange(longs, 0, 1);
            case BYTE -> checkRange(longs, Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SHORT -> checkRange(longs, Short.MIN_VALUE, Short.MAX_VALUE);
            case INT, DATE -> checkRange(longs, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case DECIMAL ->
                checkRange(longs, -largest(vector).longValue(), largest(vector).longValue());
            case FLOAT -> checkFloats(longs);
            default -> {}
        }
    }

    static void requireAscending(int[] offsets, int size) {
        if (lengthBits(offsets, size) < 0) {
            throw new IllegalArgumentException("The offsets of a vector must be neither negative nor falling.");
        }
    }

    /** All lengths and offsets OR-ed together. */
    private static int lengthBits(int[] offsets, int size) {
        int bits = offsets[0] & Integer.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            bits |= offsets[i + 1] - offsets[i];
        }
        return bits;
    }

    private static BigInteger largest(Vector decimals) {
        return BigInteger.TEN
                .pow(((DecimalType) decimals.type()).getPrecision())
                .subtract(BigInteger.ONE);
    }

    private static void checkRange(LongVector vector, long min, long max) {
        long[] values = vector.values();
        int size = vector.size();
        long outside = outside(values, size, min, max);
        for (int row = 0; outside < 0 && row < size; row++) {
            if ((values[row] < min || values[row] > max) && !vector.isNull(row)) {
                throw BadValueException.inexact(
                        row, vector.kind() == Kind.DECIMAL ? vector.get(row) : values[row], vector.type());
            }
        }
    }

    /** Negative if a value is outside the range. */
    private static long outside(long[] values, int size, long min, long max) {
        long outside = 0;
        for (int row = 0; row < size; row++) {
            outside |= (values[row] - min) | (max - values[row]);
        }
        return outside;
    }

    private static void checkFloats(LongVector vector) {
        for (int row = 0; row < vector.size(); row++) {
            double value = vector.getDouble(row);
            if ((double) (float) value != value && !Double.isNaN(value) && !vector.isNull(row)) {
                throw BadValueException.inexact(row, value, vector.type());
            }
        }
    }

    private void checkBytes(BytesVector vector) {
        BytesVector dictionary = vector.dictionary();
        if (dictionary != null && dictionary == validDictionary) {
            return;
        }
        BytesVector flat = dictionary == null ? vector : dictionary;
        boolean isDecimal = vector.kind() == Kind.WIDE_DECIMAL;
        if (isDecimal ? fitInLongs(flat.offsets(), flat.data(), flat.size()) : areAllValid(flat)) {
            validDictionary = dictionary;
        } else if (isDecimal) {
            checkWideDecimals(vector);
        } else {
            requireAscending(flat.offsets(), flat.size());
            checkEachRow(vector);
        }
    }

    private static boolean areAllValid(BytesVector flat) {
        int bits = lengthBits(flat.offsets(), flat.size());
        return bits >= 0
                && bits <= Limits.VALUE_BYTES
                && (flat.kind() != Kind.STRING || Utf8.areValid(flat.data(), flat.offsets(), flat.size()));
    }

    /** Looks only at where the metadata ends, which is all that writing needs. Silt's inputs have checked the rest. */
    private static void checkVariants(BytesVector vector) {
        for (int row = 0; row < vector.size(); row++) {
            try {
                int start = vector.start(row);
                if (!vector.isNull(row)
                        && start + VariantBytes.metadataLength(vector.data(), start, vector.end(row))
                                == vector.end(row)) {
                    throw new BadValueException(row, "a variant has metadata but no value");
                }
            } catch (BadInputException e) {
                throw new BadValueException(row, ValueText.asClause(e));
            }
        }
    }

    private static void checkEachRow(BytesVector vector) {
        for (int row = 0; row < vector.size(); row++) {
            if (vector.isNull(row)) {
                continue;
            }
            if (vector.end(row) - vector.start(row) > Limits.VALUE_BYTES) {
                throw BadValueException.tooLarge(row);
            }
            if (vector.kind() == Kind.STRING && !Utf8.isValid(vector.data(), vector.start(row), vector.end(row))) {
                throw new BadValueException(
                        row, ValueText.quote(vector.type(), vector.get(row)) + " is not valid UTF-8");
            }
        }
    }

    /** Whether each value has 16 bytes and fits in a long, and so in any wide decimal type. */
    private static boolean fitInLongs(int[] offsets, byte[] data, int size) {
        long excess = 0;
        for (int i = 0; i < size; i++) {
            int start = offsets[i];
            if (offsets[i + 1] - start != Values.WIDE_DECIMAL_BYTES) {
                return false;
            }
            excess |= Words.get(data, start) ^ (data[start + Long.BYTES] >> 7);
        }
        return excess == 0;
    }

    private static void checkWideDecimals(BytesVector vector) {
        int width = Values.WIDE_DECIMAL_BYTES;
        BigDecimal largest = new BigDecimal(largest(vector), ((DecimalType) vector.type()).getScale());
        byte[] max = Values.toBytes(vector.type(), largest);
        byte[] min = Values.toBytes(vector.type(), largest.negate());
        byte[] data = vector.data();
        for (int row = 0; row < vector.size(); row++) {
            int start = vector.start(row);
            if (vector.isNull(row)) {
                continue;
            }
            if (vector.end(row) - start != width) {
                throw new BadValueException(row, "a decimal of over 18 digits must be given as " + width + " bytes");
            }
            boolean fits = data[start] < 0
                    ? Arrays.compareUnsigned(data, start, start + width, min, 0, width) >= 0
                    : Arrays.compareUnsigned(data, start, start + width, max, 0, width) <= 0;
            if (!fits) {
                throw BadValueException.inexact(row, vector.get(row), vector.type());
            }
        }
    }
}
