package dev.silt.columnar.sort;

import java.util.Arrays;

/**
 * A growable list of longs, each stored as its difference from the first in 1, 2, 4, 8, 16, 32 or 64 bits. When a value
 * needs more bits than the current width, all values are repacked.
 */
final class PackedLongs {
    static final int SEGMENT_SHIFT = 15;
    private static final int SEGMENT_VALUES = 1 << SEGMENT_SHIFT;
    private static final int WORD_SHIFT = 6;

    private long[][] segments = {new long[0]};
    private long base;
    private int size;

    /** The base-2 logarithm of the bits for each value. */
    private int widthShift;

    long heapBytes() {
        return ((long) size << widthShift) / Byte.SIZE;
    }

    void add(long[] values, int from, int count) {
        if (count == 0) {
            return;
        }
        base = size == 0 ? values[from] : base;
        // One more bit holds the sign.
        int bits = Long.SIZE - Long.numberOfLeadingZeros(magnitudes(values, from, from + count, base)) + 1;
        if (bits > 1 << widthShift) {
            widen(Integer.SIZE - Integer.numberOfLeadingZeros(bits - 1));
        }
        for (int done = 0; done < count; ) {
            int first = size & (SEGMENT_VALUES - 1);
            int step = Math.min(count - done, SEGMENT_VALUES - first);
            pack(values, from + done, step, base, widthShift, segmentWithRoom(first + step), first);
            size += step;
            done += step;
        }
    }

    /** Puts the values at {@code count} of {@code rows}, from {@code from} on, into {@code into} from {@code at}. */
    void get(int[] rows, int from, int count, long[] into, int at) {
        long[][] all = segments;
        long first = base;
        int shift = widthShift;
        int unused = Long.SIZE - (1 << shift);
        for (int i = 0; i < count; i++) {
            int row = rows[from + i];
            int bit = (row & (SEGMENT_VALUES - 1)) << shift;
            into[at + i] = first + (all[row >>> SEGMENT_SHIFT][bit >>> WORD_SHIFT] << (unused - bit) >> unused);
        }
    }

    /** Puts {@code count} neighbouring values of one segment, from row {@code first} on, into {@code into} from {@code at}. */
    void unpack(int first, int count, long[] into, int at) {
        if (count == 0) {
            return;
        }
        long[] words = segments[first >>> SEGMENT_SHIFT];
        long offset = base;
        int width = 1 << widthShift;
        int unused = Long.SIZE - width;
        for (int i = 0, bit = (first & (SEGMENT_VALUES - 1)) << widthShift; i < count; i++, bit += width) {
            into[at + i] = offset + (words[bit >>> WORD_SHIFT] << (unused - bit) >> unused);
        }
    }

    /** Reorders a segment to hold the values of {@code rows}, all its own. {@code spare} must be twice that long. */
    void rearrange(int segment, int[] rows, long[] spare) {
        unpack(segment << SEGMENT_SHIFT, rows.length, spare, rows.length);
        pick(spare, rows);
        pack(spare, 0, rows.length, base, widthShift, segments[segment], 0);
    }

    /** Fills the first half of {@code values} from the second, which holds a segment. */
    private static void pick(long[] values, int[] rows) {
        for (int i = 0; i < rows.length; i++) {
            values[i] = values[rows.length + (rows[i] & (SEGMENT_VALUES - 1))];
        }
    }

    /** The differences from the base, made positive and OR-ed together. */
    private static long magnitudes(long[] values, int from, int to, long base) {
        long bits = 0;
        for (int i = from; i < to; i++) {
            long difference = values[i] - base;
            bits |= difference ^ (difference >> 63);
        }
        return bits;
    }

    private static void pack(long[] values, int from, int count, long base, int shift, long[] words, int at) {
        long mask = -1L >>> (Long.SIZE - (1 << shift));
        long word = words[(at << shift) >>> WORD_SHIFT];
        for (int i = 0; i < count; i++) {
            int bit = (at + i) << shift;
            // Clear the word at its first value without a branch. It stays in a local, and is never reloaded from
            // memory.
            word = (word & (-(long) (bit & 63) >> 63)) | ((values[from + i] - base) & mask) << bit;
            words[bit >>> WORD_SHIFT] = word;
        }
    }

    /** The last segment, with room for so many values. Only the first grows by steps, for the sake of small lists. */
    private long[] segmentWithRoom(int values) {
        int index = size >>> SEGMENT_SHIFT;
        if (index == segments.length) {
            segments = Arrays.copyOf(segments, 2 * index);
        }
        if (segments[index] == null) {
            segments[index] = new long[words(SEGMENT_VALUES, widthShift)];
        } else if (segments[index].length < words(values, widthShift)) {
            segments[index] = Arrays.copyOf(segments[index], words(Math.min(SEGMENT_VALUES, 2 * values), widthShift));
        }
        return segments[index];
    }

    private void widen(int newShift) {
        long[] values = new long[Math.min(size, SEGMENT_VALUES)];
        for (int index = 0; (long) index << SEGMENT_SHIFT < size; index++) {
            int count = Math.min(SEGMENT_VALUES, size - (index << SEGMENT_SHIFT));
            unpack(index << SEGMENT_SHIFT, count, values, 0);
            segments[index] = new long[words(count, newShift)];
            pack(values, 0, count, base, newShift, segments[index], 0);
        }
        widthShift = newShift;
    }

    private static int words(int values, int shift) {
        return ((values << shift) + Long.SIZE - 1) >>> WORD_SHIFT;
    }
}
