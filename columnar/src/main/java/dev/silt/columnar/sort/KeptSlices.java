package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a column, kept in the slices in which they arrived and addressed by their overall row number. */
final class KeptSlices {
    private static final int BLOCK_SHIFT = 8;

    /** The estimated heap size of a slice's and its vector's objects. */
    private static final int SLICE_BYTES = 128;

    private final List<Slice> slices = new ArrayList<>();
    private final List<Vector> vectors = new ArrayList<>();

    /**
     * For each slice, {@code ends} has the row number after its last, and {@code shifts} what to add to a row number to
     * get the row in its vector.
     */
    private int[] ends = new int[0];

    private int[] shifts = new int[0];

    /** The slice at the start of each block of rows. */
    private int[] blockSlices = new int[0];

    private int rows;
    private int blocks;
    private long bytes;
    private long fullBytes;

    List<Slice> slices() {
        return slices;
    }

    long bytes() {
        return bytes;
    }

    /** Returns the bytes that the slices would take as one vector, with constants expanded. */
    long fullBytes() {
        return fullBytes;
    }

    void add(Slice slice) {
        int index = slices.size();
        if (index == ends.length) {
            ends = Arrays.copyOf(ends, 2 * index + 1);
            shifts = Arrays.copyOf(shifts, ends.length);
        }
        slices.add(slice);
        vectors.add(slice.vector());
        shifts[index] = slice.from() - rows;
        rows += slice.size();
        ends[index] = rows;
        bytes += SLICE_BYTES + slice.bytes();
        fullBytes += slice.fullBytes();
        int started = ((rows - 1) >> BLOCK_SHIFT) + 1;
        if (started > blockSlices.length) {
            blockSlices = Arrays.copyOf(blockSlices, 2 * started);
        }
        Arrays.fill(blockSlices, blocks, started, index);
        blocks = started;
    }

    /** The rows with these numbers, which have this validity. */
    Vector gather(int[] numbers, long @Nullable [] validity) {
        int[] sources = new int[numbers.length];
        int[] sourceRows = new int[numbers.length];
        locate(numbers, sources, sourceRows);
        return Gather.rows(vectors, new Picks(sources, sourceRows), validity);
    }

    private void locate(int[] numbers, int[] sources, int[] sourceRows) {
        for (int i = 0; i < sources.length; i++) {
            int number = numbers[i];
            int source = blockSlices[number >>> BLOCK_SHIFT];
            while (number >= ends[source]) {
                source++;
            }
            sources[i] = source;
            sourceRows[i] = number + shifts[source];
        }
    }
}
