package dev.silt.zorder;

import dev.silt.columnar.sort.Sorter;

/**
 * Spills a sorter in short runs once it is clear that its rows will not fit its memory. They all go to disk either way,
 * and batches that are released soon cost the garbage collector far less than ones that fill the memory first.
 */
final class EarlySpills {
    private static final long LEAST_RUN_BYTES = 8 << 20;

    /** Few enough to be merged in one pass, even if the estimate is too low by half. */
    private static final int RUNS = 24;

    /** The first rows overstate the size of all, since they pay for the dictionaries. */
    private static final int MARGIN = 2;

    private final Sorter sorter;
    private final long memory;
    private final long allRows;
    private long heldRows;
    private long heldBytes;

    /** For a sorter with this many bytes of memory that will get {@code allRows} rows, or 0 if that is not known. */
    EarlySpills(Sorter sorter, long memory, long allRows) {
        this.sorter = sorter;
        this.memory = memory;
        this.allRows = allRows;
    }

    /** Call it after each batch that the sorter is given. */
    void added(int rows) {
        long bytes = sorter.heldBytes();
        // If the sorter holds less than before, it has spilled by itself.
        heldRows = bytes < heldBytes ? 0 : heldRows + rows;
        heldBytes = bytes;
        double allBytes = heldRows == 0 ? 0 : (double) bytes / heldRows * allRows;
        if (allBytes > (double) MARGIN * memory && bytes >= Math.max(LEAST_RUN_BYTES, allBytes / RUNS)) {
            sorter.spill();
            heldRows = 0;
            heldBytes = 0;
        }
    }
}
