package dev.silt.columnar.compute;

/** Reads decimal digits eight at a time. A word is eight bytes of text as {@link Words#get} gives them. */
public final class Digits {
    /** The most digits that always fit in a long. */
    public static final int MOST = 18;

    private static final long ZEROS = 0x3030303030303030L;
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long[] POWERS = new long[MOST + 1];

    static {
        POWERS[0] = 1;
        for (int i = 1; i <= MOST; i++) {
            POWERS[i] = 10 * POWERS[i - 1];
        }
    }

    private Digits() {}

    /** Ten to the power of 0 to {@link #MOST}. */
    public static long power(int exponent) {
        return POWERS[exponent];
    }

    /** How many of the word's first bytes are digits, from 0 to 8. */
    public static int leading(long word) {
        return Long.numberOfTrailingZeros(aboveNine(word ^ ZEROS)) >>> 3;
    }

    /**
     * Parses 1 to {@link #MOST} digits. The result is negative for any other length, or if a byte is not a digit. The
     * array must have eight bytes from {@code start} on.
     */
    public static long parse(byte[] text, int start, int length) {
        if (length <= Long.BYTES) {
            return parse(Words.get(text, start), length) | (length - 1) >> 31;
        }
        if (length > MOST) {
            return -1;
        }
        long low = parse(Words.get(text, start + length - Long.BYTES), Long.BYTES);
        int highDigits = length - Long.BYTES;
        long high = parse(Words.get(text, start), ((highDigits - 1) & 7) + 1);
        if (highDigits > Long.BYTES) {
            high = join(high, parse(Words.get(text, start + highDigits - Long.BYTES), Long.BYTES));
        }
        return join(high, low);
    }

    /** Appends 1 to {@link #MOST} digits to {@code high}. Negative if {@code high} is, or if a byte is not a digit. */
    public static long append(long high, byte[] text, int start, int length) {
        long low = parse(text, start, length);
        return (high * POWERS[length] + low) | (high | low) >> 63;
    }

    /** Parses the word's first 1 to 8 bytes as a number, or returns -1 if they are not all digits. */
    public static long parse(long word, int length) {
        long digits = (word ^ ZEROS) << (Long.SIZE - Byte.SIZE * length);
        long wrong = aboveNine(digits);
        long pairs = ((digits * (1 + (10 << 8))) >>> 8) & 0x00ff00ff00ff00ffL;
        long fours = ((pairs * (1 + (100 << 16))) >>> 16) & 0x0000ffff0000ffffL;
        return ((fours * (1 + (10_000L << 32))) >>> 32) | (wrong | -wrong) >> 63;
    }

    /** The highest bit of the first byte that is above 9, and perhaps of later ones. 0 if none is. */
    static long aboveNine(long bytes) {
        return ((bytes + 0x7676767676767676L) | bytes) & 0x8080808080808080L;
    }

    private static long join(long high, long low) {
        return (high * EIGHT_DIGITS + low) | (high | low) >> 63;
    }
}
