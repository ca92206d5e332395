package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.Words;
import java.util.Arrays;

/** Decodes Parquet's RLE/bit-packing hybrid encoding, which holds levels, dictionary ids and booleans. */
public final class HybridDecoder {
    private final PageBytes page;
    private final int width;
    private int left;
    private boolean packed;
    private int repeated;
    private long bit;

    public HybridDecoder(PageBytes page, int width) {
        DamagedDataException.check(width <= Integer.SIZE, "a bit width is above 32");
        this.page = page;
        this.width = width;
    }

    public void read(int[] out, int offset, int count) {
        for (int at = offset, end = offset + count; at < end; ) {
            int run = nextRun(end - at);
            if (packed) {
                unpack(page.data, bit, width, out, at, at + run);
                bit += (long) run * width;
            } else {
                Arrays.fill(out, at, at + run, repeated);
            }
            at += run;
        }
    }

    /** Whether there is another value, which may only be the padding of the last run. */
    public boolean hasNext() {
        while (left == 0 && page.remaining() > 0) {
            startRun();
        }
        return left > 0;
    }

    /** Returns whether decoded values are all below {@code limit}. The scan is skipped if the bit width proves it. */
    public boolean areBelow(int limit, int[] values, int from, int to) {
        int outside = 0;
        if (1L << width > limit) {
            for (int i = from; i < to; i++) {
                outside |= values[i] | (limit - 1 - values[i]);
            }
        }
        return outside >= 0;
    }

    /** Skips the next {@code count} values and returns true if they all lie in one RLE run of {@code value}. */
    public boolean skipIfAll(int value, int count) {
        if (left == 0) {
            startRun();
        }
        if (packed || repeated != value || left < count) {
            return false;
        }
        left -= count;
        return true;
    }

    /** Reads values of width 1 into a bit set that is clear from {@code offset} on. */
    public void readBits(long[] out, int offset, int count) {
        for (int at = offset, end = offset + count; at < end; ) {
            int runEnd = at + nextRun(end - at);
            while (at < runEnd) {
                int step = Math.min(Math.min(runEnd - at, Long.SIZE - (at & 63)), 56);
                long bits = -(repeated & 1);
                if (packed) {
                    bits = PageBytes.bitsAt(page.data, bit);
                    bit += step;
                }
                out[at >>> 6] |= (bits & ((1L << step) - 1)) << at;
                at += step;
            }
        }
    }

    private int nextRun(int wanted) {
        while (left == 0) {
            startRun();
        }
        int run = Math.min(wanted, left);
        left -= run;
        return run;
    }

    private void startRun() {
        long header = page.readVarint();
        DamagedDataException.check(header >>> Integer.SIZE == 0, "a run is too long");
        long length = header >>> 1;
        packed = (header & 1) != 0;
        if (packed) {
            // Some writers leave out the padding of the last group.
            long bytes = Math.min(length * width, page.remaining());
            bit = 8L * page.take(bytes);
            left = (int) Math.min(width == 0 ? length * 8 : bytes * 8 / width, Integer.MAX_VALUE);
        } else {
            int bytes = (width + 7) / 8;
            int start = page.take(bytes);
            repeated = (int) (Words.get(page.data, start) & ((1L << width) - 1));
            left = (int) length;
        }
    }

    // One load yields at least 57 bits, so each loop extracts as many values per load as fit in 57 bits.
    private static void unpack(byte[] data, long startBit, int width, int[] out, int from, int to) {
        int mask = (int) ((1L << width) - 1);
        long bit = startBit;
        int at = from;
        if (width <= 14) {
            for (; at < to - 3; at += 4, bit += 4L * width) {
                long bits = PageBytes.bitsAt(data, bit);
                out[at] = (int) bits & mask;
                out[at + 1] = (int) (bits >>>= width) & mask;
                out[at + 2] = (int) (bits >>>= width) & mask;
                out[at + 3] = (int) (bits >>> width) & mask;
            }
        } else if (width <= 19) {
            for (; at < to - 2; at += 3, bit += 3L * width) {
                long bits = PageBytes.bitsAt(data, bit);
                out[at] = (int) bits & mask;
                out[at + 1] = (int) (bits >>>= width) & mask;
                out[at + 2] = (int) (bits >>> width) & mask;
            }
        } else if (width <= 28) {
            for (; at < to - 1; at += 2, bit += 2L * width) {
                long bits = PageBytes.bitsAt(data, bit);
                out[at] = (int) bits & mask;
                out[at + 1] = (int) (bits >>> width) & mask;
            }
        }
        for (; at < to; at++, bit += width) {
            out[at] = (int) PageBytes.bitsAt(data, bit) & mask;
        }
    }
}
