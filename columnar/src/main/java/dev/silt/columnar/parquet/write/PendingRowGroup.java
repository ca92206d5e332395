package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.task.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** A row group whose columns are being encoded. */
final class PendingRowGroup {
    /** Under this size, handing columns to other threads costs more than it saves. */
    private static final int PARALLEL_BYTES = 64 << 10;

    private final RowSpan rows;
    private final boolean endsFile;
    private final List<Supplier<EncodedChunk>> chunks;
    private final List<Workers.Task<EncodedChunk>> tasks = new ArrayList<>();

    /**
     * Starts encoding, the largest columns first so that threads finish together.
     *
     * @param endsFile whether these rows are expected to fill their file
     */
    PendingRowGroup(RowSpan rows, boolean endsFile, WriteSchema schema, ParquetOptions options, Workers workers) {
        this.rows = rows;
        this.endsFile = endsFile;
        List<LeafColumn> leaves = schema.leaves();
        chunks = new ArrayList<>();
        long[] bySize = new long[leaves.size()];
        for (int i = 0; i < bySize.length; i++) {
            LeafColumn leaf = leaves.get(i);
            chunks.add(() -> ChunkEncoder.encode(leaf, rows.slices(), rows.rows(), options, workers));
            bySize[i] = -leaf.in(rows.slices().get(0)).bytes() << Integer.SIZE | i;
        }
        if (rows.bytes() >= PARALLEL_BYTES) {
            Arrays.sort(bySize);
            for (long entry : bySize) {
                Workers.Task<EncodedChunk> task = workers.submit(chunks.get((int) entry));
                tasks.add(task);
                chunks.set((int) entry, task::join);
            }
        }
    }

    RowSpan rows() {
        return rows;
    }

    boolean endsFile() {
        return endsFile;
    }

    /** Whether other threads have encoded all of it. */
    boolean isEncoded() {
        return !tasks.isEmpty() && tasks.stream().allMatch(Workers.Task::isDone);
    }

    /** Waits for the chunks, in schema order. */
    List<EncodedChunk> join() {
        tasks.forEach(Workers.Task::join);
        List<EncodedChunk> encoded = new ArrayList<>();
        for (Supplier<EncodedChunk> chunk : chunks) {
            encoded.add(chunk.get());
        }
        return encoded;
    }

    void discard() {
        for (int i = tasks.size() - 1; i >= 0; i--) {
            tasks.get(i).discard();
        }
    }
}
