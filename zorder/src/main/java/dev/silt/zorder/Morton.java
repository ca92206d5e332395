package dev.silt.zorder;

import dev.silt.columnar.Internal;

/**
 * Computes Morton codes, which interleave the bits of several coordinates with the first one's highest. A lookup table
 * holds each coordinate with its bits already spread out.
 */
@Internal
public final class Morton {
    /** Leaves the bits above a code for the number of its cell. */
    static final int CODE_BITS = 48;

    private static final int MAX_BITS = 12;

    private final int dimensions;
    private final int bits;
    private final long[] spread;

    public Morton(int dimensions) {
        this.dimensions = dimensions;
        this.bits = Math.min(MAX_BITS, CODE_BITS / dimensions);
        this.spread = new long[1 << bits];
        for (int value = 1; value < spread.length; value++) {
            spread[value] = spread[value >>> 1] << dimensions | (value & 1);
        }
    }

    /** The bits of each coordinate. */
    public int bits() {
        return bits;
    }

    /** Adds one dimension's coordinates, each under {@code 1 << bits()}, to the codes. */
    public void add(int dimension, int[] coordinates, long[] codes) {
        int shift = dimensions - 1 - dimension;
        for (int i = 0; i < codes.length; i++) {
            codes[i] |= spread[coordinates[i]] << shift;
        }
    }
}
