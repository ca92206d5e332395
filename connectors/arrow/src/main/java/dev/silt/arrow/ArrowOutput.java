package dev.silt.arrow;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Gives the batches of a scan or query as Arrow, to hand to DuckDB, Flight or an IPC stream.
 *
 * <pre>{@code
 * try (ArrowReader rows = ArrowOutput.reader(table.snapshot().scan().batches(), allocator)) {
 *     while (rows.loadNextBatch()) {
 *         use(rows.getVectorSchemaRoot());
 *     }
 * }
 * }</pre>
 */
public final class ArrowOutput {
    private ArrowOutput() {}

    /**
     * A reader that copies one batch at a time into the allocator's memory, and throws what the source throws. Closing
     * it frees that memory and closes the source.
     */
    public static ArrowReader reader(BatchSource batches, BufferAllocator allocator) {
        return new Reader(batches, allocator);
    }

    private static final class Reader extends ArrowReader {
        private final BatchSource batches;
        private long bytes;
        private boolean closed;

        Reader(BatchSource batches, BufferAllocator allocator) {
            super(allocator);
            this.batches = batches;
        }

        @Override
        public boolean loadNextBatch() throws IOException {
            prepareLoadNextBatch();
            Batch batch = batches.next();
            // Skip empty batches, which some consumers mistake for the end of the stream.
            while (batch != null && batch.size() == 0) {
                batch = batches.next();
            }
            if (batch == null) {
                return false;
            }
            try (ToArrow buffers = new ToArrow(allocator)) {
                loadRecordBatch(buffers.copy(batch));
            }
            bytes += batch.bytes();
            return true;
        }

        @Override
        public long bytesRead() {
            return bytes;
        }

        // This may be called twice, since the consumer of an exported stream closes it too.
        @Override
        protected void closeReadSource() {
            if (!closed) {
                closed = true;
                batches.close();
            }
        }

        @Override
        protected Schema readSchema() {
            return new Schema(ArrowTypes.toArrow(batches.schema()));
        }
    }
}
