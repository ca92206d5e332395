package dev.silt.text;

import dev.silt.columnar.compute.Words;

/** Searches text for a character eight bytes at a time. The result is a bit set with one bit for each byte of text. */
final class ByteMasks {
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;

    /** Multiplying by this moves the highest bit of each byte into the highest byte. */
    private static final long GATHER = 0x0002040810204081L;

    private ByteMasks() {}

    /** Returns {@code masks} if it holds at least {@code bytes + 1} bits, and otherwise a new array that does. */
    static long[] sized(long[] masks, int bytes) {
        return masks.length > bytes / Long.SIZE ? masks : new long[bytes / Long.SIZE + 1];
    }

    /** Sets the masks of the first {@code length} bytes, and counts the matches. It reads up to 64 bytes past them. */
    static int find(byte[] text, int length, char wanted, long[] masks) {
        long pattern = wanted * ONES;
        int last = length / Long.SIZE;
        int count = 0;
        for (int word = 0; word <= last; word++) {
            long mask = block(text, word * Long.SIZE, pattern);
            masks[word] = mask;
            count += Long.bitCount(mask);
        }
        long beyond = masks[last] & -1L << length;
        masks[last] ^= beyond;
        return count - Long.bitCount(beyond);
    }

    /** Whether either ASCII character is among the first {@code length} bytes, or perhaps in the 64 after them. */
    static boolean hasEither(byte[] text, int length, char one, char other) {
        long found = 0;
        for (int at = 0; at < length && found == 0; at += Long.SIZE) {
            found = eitherInBlock(text, at, one * ONES, other * ONES);
        }
        return found != 0;
    }

    /** The first set bit from {@code from} until {@code to}, or -1. */
    static int next(long[] masks, int from, int to) {
        for (int at = from; at < to; at = (at | 63) + 1) {
            long bits = masks[at / Long.SIZE] >>> at;
            if (bits != 0) {
                int found = at + Long.numberOfTrailingZeros(bits);
                return found < to ? found : -1;
            }
        }
        return -1;
    }

    /** The position after the last bit below {@code length} that is set in both masks, or 0 if there is none. */
    static int afterLast(long[] masks, long[] others, int length) {
        long within = ~(-1L << length);
        for (int word = length / Long.SIZE; word >= 0; word--, within = -1) {
            long bits = masks[word] & others[word] & within;
            if (bits != 0) {
                return (word + 1) * Long.SIZE - Long.numberOfLeadingZeros(bits);
            }
        }
        return 0;
    }

    private static long eitherInBlock(byte[] text, int at, long one, long other) {
        long found = 0;
        for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
            long word = Words.get(text, at + i);
            found |= ((word ^ one) - ONES | (word ^ other) - ONES) & ~word;
        }
        return found & ~LOW_BITS;
    }

    private static long block(byte[] text, int at, long pattern) {
        long mask = 0;
        for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
            long others = Words.get(text, at + i) ^ pattern;
            mask |= (~(((others & LOW_BITS) + LOW_BITS) | others | LOW_BITS) * GATHER) >>> 56 << i;
        }
        return mask;
    }
}
