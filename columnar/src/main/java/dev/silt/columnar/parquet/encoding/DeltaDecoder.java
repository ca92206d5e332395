package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.memory.HeapLimit;

/** Decodes DELTA_BINARY_PACKED, unpacking and summing in one pass. */
public final class DeltaDecoder implements LongDecoder {
    private final PageBytes page;
    private final boolean narrow;
    private final int miniblocks;
    private final int miniblockValues;
    private final int size;
    private int unstarted;
    private int miniblock;
    private byte[] widths;
    private int widthsStart;
    private long minimum;
    private long last;
    private long bit;
    private int width;
    private int left;

    /** Reads the encoding's header. {@code narrow} means that the values are INT32, whose sums wrap at 32 bits. */
    public DeltaDecoder(PageBytes page, boolean narrow) {
        this.page = page;
        this.narrow = narrow;
        widths = page.data;
        long blockValues = page.readVarint();
        long parts = page.readVarint();
        long total = page.readVarint();
        DamagedDataException.check(
                (blockValues | parts | total) >>> 31 == 0
                        && parts > 0
                        && blockValues >= parts
                        && blockValues % (parts * 8) == 0,
                "a delta encoding has an impossible header");
        miniblocks = (int) parts;
        miniblockValues = (int) (blockValues / parts);
        miniblock = miniblocks;
        size = (int) total;
        // The first value is read as a miniblock of one delta from zero.
        minimum = page.readZigZag();
        left = Math.min(size, 1);
        unstarted = size - left;
    }

    /** Decodes a whole run of at most {@code most} lengths, and advances the page past it. */
    static long[] readLengths(PageBytes page, int most) {
        DeltaDecoder decoder = new DeltaDecoder(page, true);
        DamagedDataException.check(decoder.size <= most, "a page has more lengths than values");
        HeapLimit.require("the lengths of a page's values take", (long) decoder.size * Integer.BYTES);
        long[] lengths = new long[decoder.size];
        decoder.read(lengths, 0, lengths.length);
        long all = 0;
        for (long length : lengths) {
            all |= length;
        }
        DamagedDataException.check(all >= 0, "a length is negative");
        return lengths;
    }

    static long total(long[] lengths, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += lengths[i];
        }
        return sum;
    }

    @Override
    public void read(long[] out, int offset, int count) {
        int end = offset + count;
        for (int at = offset; at < end; ) {
            if (left == 0) {
                startMiniblock();
            }
            int run = Math.min(left, end - at);
            if (width <= 57) {
                sum(out, at, at + run);
            } else {
                sumWide(out, at, at + run);
            }
            bit += (long) run * width;
            left -= run;
            at += run;
            last = out[at - 1];
        }
        if (narrow) {
            for (int i = offset; i < end; i++) {
                out[i] = (int) out[i];
            }
        }
    }

    private void sum(long[] out, int from, int to) {
        byte[] data = page.data;
        int step = width;
        long mask = (1L << step) - 1;
        long base = minimum;
        long value = last;
        long place = bit;
        int at = from;
        if (step <= 14) {
            for (; at < to - 3; at += 4, place += 4L * step) {
                long bits = PageBytes.bitsAt(data, place);
                out[at] = value += base + (bits & mask);
                out[at + 1] = value += base + ((bits >>>= step) & mask);
                out[at + 2] = value += base + ((bits >>>= step) & mask);
                out[at + 3] = value += base + (bits >>> step & mask);
            }
        }
        for (; at < to; at++, place += step) {
            out[at] = value += base + (PageBytes.bitsAt(data, place) & mask);
        }
    }

    private void sumWide(long[] out, int from, int to) {
        long mask = -1L >>> -width;
        long value = last;
        long place = bit;
        for (int at = from; at < to; at++, place += width) {
            long low = PageBytes.bitsAt(page.data, place) & 0xffffffffL;
            out[at] = value += minimum + ((low | PageBytes.bitsAt(page.data, place + 32) << 32) & mask);
        }
    }

    private void startMiniblock() {
        DamagedDataException.check(unstarted > 0, "a page has too few values");
        if (miniblock == miniblocks) {
            minimum = page.readZigZag();
            widthsStart = page.take(miniblocks);
            widths = page.data;
            miniblock = 0;
        }
        width = widths[widthsStart + miniblock++] & 0xff;
        DamagedDataException.check(width <= Long.SIZE, "a bit width is above 64");
        left = Math.min(miniblockValues, unstarted);
        unstarted -= left;
        long padded = Math.min((long) miniblockValues / 8 * width, page.remaining());
        bit = 8L * page.take(Math.max(padded, ((long) left * width + 7) / 8));
    }
}
