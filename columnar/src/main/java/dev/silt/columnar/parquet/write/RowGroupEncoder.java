package dev.silt.columnar.parquet.write;

import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.task.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Encodes one row group after another, a {@link Stripe} at a time and its columns in parallel. It keeps compressed pages
 * and dictionaries, and no rows.
 */
final class RowGroupEncoder {
    /** Under this size, handing columns to other threads costs more than it saves. */
    private static final int PARALLEL_BYTES = 64 << 10;

    private final Workers workers;
    private final List<ChunkEncoder> columns = new ArrayList<>();
    private final List<Workers.Task<ChunkEncoder>> tasks = new ArrayList<>();
    private int rows;
    private long rowBytes;
    private long heldBytes;

    /** {@code tableBytes} limits the heap to which all dictionaries' hash tables together may be presized. */
    RowGroupEncoder(WriteSchema schema, ParquetOptions options, long tableBytes, Workers workers) {
        this.workers = workers;
        for (LeafColumn leaf : schema.leaves()) {
            columns.add(
                    new ChunkEncoder(leaf, options, tableBytes / schema.leaves().size(), workers));
        }
    }

    /** The rows of all stripes so far. */
    int rows() {
        return rows;
    }

    /** What those rows took in memory. */
    long rowBytes() {
        return rowBytes;
    }

    /** The heap that pages and dictionaries took when the last stripe ended. */
    long heldBytes() {
        return heldBytes;
    }

    /** Starts encoding a stripe, the slowest columns first so that threads finish together. */
    void start(Stripe stripe) {
        rows += stripe.rows().rows();
        rowBytes += stripe.rows().bytes();
        if (rowBytes < PARALLEL_BYTES) {
            for (ChunkEncoder column : columns) {
                column.add(stripe);
            }
            return;
        }
        long[] byCost = new long[columns.size()];
        for (int i = 0; i < byCost.length; i++) {
            byCost[i] = -Math.min(Integer.MAX_VALUE, columns.get(i).costOf(stripe)) << Integer.SIZE | i;
        }
        Arrays.sort(byCost);
        for (long entry : byCost) {
            ChunkEncoder column = columns.get((int) entry);
            tasks.add(workers.submit(() -> column.add(stripe)));
        }
    }

    /** Whether {@link #join} would not have to wait. */
    boolean isEncoded() {
        for (Workers.Task<ChunkEncoder> task : tasks) {
            if (!task.isDone()) {
                return false;
            }
        }
        return true;
    }

    /** Waits for the stripe that was started last. */
    void join() {
        try {
            tasks.forEach(Workers.Task::join);
        } finally {
            discard();
        }
        measure();
    }

    /** Cancels the encoding tasks of the current stripe. */
    void discard() {
        for (int i = tasks.size() - 1; i >= 0; i--) {
            tasks.get(i).discard();
        }
        tasks.clear();
    }

    /** The most that the row group would add to a file. It is exact after {@link #seal}. */
    long storedBytes() {
        long bytes = 0;
        for (ChunkEncoder column : columns) {
            bytes += column.storedBytes();
        }
        return bytes;
    }

    /** Builds the dictionary pages and bloom filters, so that the exact size is known. More stripes may follow. */
    void seal() {
        workers.forEach(columns.size(), index -> columns.get(index).seal());
    }

    /** Rolls back the last stripe. If it was not the first, the row group must then end. */
    void drop(Stripe stripe) {
        rows -= stripe.rows().rows();
        rowBytes -= stripe.rows().bytes();
        for (ChunkEncoder column : columns) {
            column.dropLastStripe();
        }
        measure();
    }

    /** Ends the row group, which must be sealed, and returns its chunks in schema order. */
    List<EncodedChunk> finish() {
        List<EncodedChunk> chunks = new ArrayList<>();
        for (ChunkEncoder column : columns) {
            chunks.add(column.finish());
        }
        rows = 0;
        rowBytes = 0;
        measure();
        return chunks;
    }

    /** Frees the dictionaries' memory between row groups. */
    void release() {
        for (ChunkEncoder column : columns) {
            column.release();
        }
        heldBytes = 0;
    }

    private void measure() {
        heldBytes = 0;
        for (ChunkEncoder column : columns) {
            heldBytes += column.heldBytes();
        }
    }
}
