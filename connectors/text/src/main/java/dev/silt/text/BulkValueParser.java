package dev.silt.text;

import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.Digits;
import dev.silt.columnar.compute.IsoTimes;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Parses the common forms of one type straight from their bytes, up to 64 cells at a time. Other forms are left to
 * {@link ValueReader}, which would give the same results for the common ones. Only values that cannot change the
 * column's inferred type are accepted, so they need no {@link ValueKinds} flag.
 *
 * <p>Each subclass is one small loop, which the JIT compiler compiles early, with few branches that depend on the data.
 */
abstract class BulkValueParser {
    /** The cells per call of a hot loop. The JVM compiles a method that is called often sooner than one long loop. */
    static final int BLOCK = Long.SIZE;

    private static final BulkValueParser NONE = new BulkValueParser() {
        @Override
        long read(byte[] text, long[] cells, int base, long wanted, long[] values) {
            return wanted;
        }
    };

    private static final BulkValueParser BOOLEANS = new Booleans();

    /**
     * Reads the cells whose bits are set in {@code wanted}, counted from {@code base}, into the same places of {@code
     * values}. Returns the bits of those that it left.
     */
    abstract long read(byte[] text, long[] cells, int base, long wanted, long[] values);

    /** Reads the cells whose bits are set, and clears the bits of those that it took. */
    final void readAll(byte[] text, long[] cells, long[] bits, long[] values) {
        for (int word = 0; word < bits.length; word++) {
            bits[word] = read(text, cells, word * Long.SIZE, bits[word], values);
        }
    }

    static BulkValueParser of(Kind kind, Cells column) {
        Spelling spelling = column.spelling;
        boolean mayBeLarge = column.declared != null || (column.seen & ValueKinds.LARGE_WHOLE) != 0;
        return switch (kind) {
            case BOOLEAN -> BOOLEANS;
            case BYTE -> new Wholes(Byte.MAX_VALUE);
            case SHORT -> new Wholes(Short.MAX_VALUE);
            case INT -> new Wholes(Integer.MAX_VALUE);
            case LONG -> new Wholes(mayBeLarge ? Long.MAX_VALUE : NumberReader.EXACT_IN_DOUBLE);
            case DOUBLE -> new Doubles(spelling.pointIsUnclear() ? -1 : spelling.markCharacter());
            case DATE -> new Dates(spelling.order());
            case TIMESTAMP, TIMESTAMP_NTZ -> new Timestamps(kind == Kind.TIMESTAMP, spelling.order());
            default -> NONE;
        };
    }

    /** 1 for a minus sign, and otherwise 0. */
    private static int minus(byte c) {
        return (((c & 0xff) ^ '-') - 1) >>> 31;
    }

    /** Negative if a number of {@code digits} digits that starts with {@code first} has a leading zero, as 007 does. */
    private static int leadingZero(byte first, int digits) {
        return (((first & 0xff) ^ '0') - 1) & (1 - digits);
    }

    private static final class Booleans extends BulkValueParser {
        private static final long LOWER_CASE = 0x2020202020L;
        private static final long TRUE = 0x65757274L;
        private static final long FALSE = 0x65736c6166L;

        @Override
        long read(byte[] text, long[] cells, int base, long wanted, long[] values) {
            long left = 0;
            for (long bits = wanted; bits != 0; bits &= bits - 1) {
                int index = base + Long.numberOfTrailingZeros(bits);
                long cell = cells[index];
                int length = Cell.length(cell);
                long isFalse = length & 1;
                long word = (Words.get(text, Cell.start(cell)) | LOWER_CASE) & ~(-1L << (Byte.SIZE * length));
                long wrong = (word ^ TRUE ^ ((TRUE ^ FALSE) & -isFalse)) | ((length & ~1) ^ 4);
                values[index] = isFalse ^ 1;
                left |= (wrong | -wrong) >>> 63 << index;
            }
            return left;
        }
    }

    private static final class Wholes extends BulkValueParser {
        private final long largest;

        Wholes(long largest) {
            this.largest = largest;
        }

        @Override
        long read(byte[] text, long[] cells, int base, long wanted, long[] values) {
            long left = 0;
            for (long bits = wanted; bits != 0; bits &= bits - 1) {
                int index = base + Long.numberOfTrailingZeros(bits);
                long cell = cells[index];
                int minus = minus(text[Cell.start(cell)]);
                int first = Cell.start(cell) + minus;
                int digits = Cell.length(cell) - minus;
                long size = Digits.parse(text, first, digits);
                values[index] = (size ^ -minus) + minus;
                left |= (size | (largest - size) | leadingZero(text[first], digits)) >>> 63 << index;
            }
            return left;
        }
    }

    private static final class Doubles extends BulkValueParser {
        private static final long SAFE_DIGITS = 1_000_000_000_000_000L;

        private final int mark;

        Doubles(int mark) {
            this.mark = mark;
        }

        @Override
        long read(byte[] text, long[] cells, int base, long wanted, long[] values) {
            long left = 0;
            for (long bits = wanted; bits != 0; bits &= bits - 1) {
                int index = base + Long.numberOfTrailingZeros(bits);
                long cell = cells[index];
                int minus = minus(text[Cell.start(cell)]);
                double size = size(text, Cell.start(cell) + minus, Cell.length(cell) - minus);
                long raw = Double.doubleToRawLongBits(size);
                values[index] = raw | (long) minus << 63;
                left |= raw >>> 63 << index;
            }
            return left;
        }

        /**
         * The number's absolute value. Negative if it is not digits with at most one mark, or a double would lose
         * digits.
         */
        private double size(byte[] text, int start, int length) {
            long word = Words.get(text, start);
            int wholeDigits = Digits.leading(word);
            int scale = length - wholeDigits - 1;
            if (wholeDigits == Long.BYTES || scale <= 0) {
                return withLongWhole(text, start, length);
            }
            // Remove the decimal mark from the first eight bytes, so that their digits can be parsed in one step.
            long whole = ~(-1L << (Byte.SIZE * wholeDigits));
            long mantissa =
                    Digits.parse((word & whole) | (word >>> Byte.SIZE & ~whole), Math.min(length, Long.BYTES) - 1);
            int wrong = (wholeDigits - 1) | leadingZero((byte) word, wholeDigits);
            if (length > Long.BYTES) {
                // A zero before the decimal mark is not a significant digit.
                if (length - ((byte) word == '0' ? 2 : 1) > Digits.MOST) {
                    return -1;
                }
                mantissa = Digits.append(mantissa, text, start + Long.BYTES, length - Long.BYTES);
            }
            return (mantissa | wrong) < 0 || (word >>> (Byte.SIZE * wholeDigits) & 0xff) != mark
                    ? -1
                    : quotient(mantissa, scale);
        }

        /** As {@link #size}, for a whole number or one with eight digits or more before the mark. */
        private double withLongWhole(byte[] text, int start, int length) {
            int wholeDigits = Digits.leading(Words.get(text, start));
            if (wholeDigits == Long.BYTES) {
                wholeDigits += Digits.leading(Words.get(text, start + Long.BYTES));
            }
            wholeDigits = Math.min(wholeDigits, length);
            long whole = Digits.parse(text, start, wholeDigits) | leadingZero(text[start], wholeDigits) >> 31;
            if (wholeDigits == length) {
                return whole < SAFE_DIGITS ? (double) whole : -1;
            }
            if (length - 1 > Digits.MOST || (text[start + wholeDigits] & 0xff) != mark) {
                return -1;
            }
            int scale = length - wholeDigits - 1;
            long mantissa = Digits.append(whole, text, start + wholeDigits + 1, scale);
            return mantissa < 0 ? -1 : quotient(mantissa, scale);
        }

        private static double quotient(long mantissa, int scale) {
            double power = NumberReader.POWERS[scale];
            return mantissa < SAFE_DIGITS ? (double) mantissa / power : nearest(mantissa, power);
        }

        /**
         * The double nearest to {@code mantissa / power}, where a double may not hold the mantissa exactly. A first
         * estimate is corrected by its exact remainder. Negative if the quotient is too close to a rounding tie, or if
         * the double would not round-trip to the same digits.
         */
        private static double nearest(long mantissa, double power) {
            double high = (double) mantissa;
            double estimate = high / power;
            double remainder = Math.fma(-estimate, power, high) + (double) (mantissa - (long) high);
            double better = estimate + remainder / power;
            double error = Math.abs(remainder - (better - estimate) * power);
            // Below a power of two the doubles are closer together, so the gap is measured downwards.
            double gap = better - Double.longBitsToDouble(Double.doubleToRawLongBits(better) - 1);
            return error < 0.499_999 && error < 0.499_999 * gap * power ? better : -1;
        }
    }

    private static final class Dates extends BulkValueParser {
        private final NumericTimes numeric;

        Dates(@Nullable DateOrder order) {
            numeric = new NumericTimes(order);
        }

        @Override
        long read(byte[] text, long[] cells, int base, long wanted, long[] values) {
            long left = 0;
            for (long bits = wanted; bits != 0; bits &= bits - 1) {
                int index = base + Long.numberOfTrailingZeros(bits);
                long days = IsoTimes.date(text, Cell.start(cells[index]), Cell.end(cells[index]));
                if (days == DateTimeText.INVALID) {
                    days = numeric.date(text, Cell.start(cells[index]), Cell.end(cells[index]));
                }
                values[index] = days;
                left |= days == DateTimeText.INVALID ? 1L << index : 0;
            }
            return left;
        }
    }

    private static final class Timestamps extends BulkValueParser {
        private final boolean zoned;
        private final NumericTimes numeric;

        Timestamps(boolean zoned, @Nullable DateOrder order) {
            this.numeric = new NumericTimes(order);
            this.zoned = zoned;
        }

        @Override
        long read(byte[] text, long[] cells, int base, long wanted, long[] values) {
            long left = 0;
            for (long bits = wanted; bits != 0; bits &= bits - 1) {
                int index = base + Long.numberOfTrailingZeros(bits);
                long micros = IsoTimes.timestamp(text, Cell.start(cells[index]), Cell.end(cells[index]), zoned);
                if (micros == DateTimeText.INVALID) {
                    micros = numeric.timestamp(text, Cell.start(cells[index]), Cell.end(cells[index]));
                }
                values[index] = micros;
                left |= micros == DateTimeText.INVALID ? 1L << index : 0;
            }
            return left;
        }
    }
}
