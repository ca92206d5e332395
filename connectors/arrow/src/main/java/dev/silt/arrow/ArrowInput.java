package dev.silt.arrow;

import dev.silt.columnar.InputContext;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Arrow's vectors as rows to be written. They are copied a column at a time, on the thread that runs the write, and the
 * caller closes what it handed in.
 *
 * <pre>{@code
 * try (ArrowReader reader = new ArrowStreamReader(stream, allocator)) {
 *     table.append(ArrowInput.of(reader));
 * }
 * }</pre>
 *
 * <p>A union, interval, list view or run-end encoded column fails the write with an {@link UnsupportedFeatureException},
 * and a failure of the reader with a {@link StorageException}.
 */
public final class ArrowInput implements Input {
    private final Supplier<BatchSource> source;

    private ArrowInput(Supplier<BatchSource> source) {
        this.source = source;
    }

    /**
     * Returns an input of the reader's remaining batches. It can be written only once, and a second write throws
     * {@link InvalidCallException}.
     */
    public static ArrowInput of(ArrowReader reader) {
        AtomicBoolean used = new AtomicBoolean();
        return new ArrowInput(() -> {
            if (used.getAndSet(true)) {
                throw new InvalidCallException("An earlier write has read this ArrowReader. Start a new one.");
            }
            try {
                return new Source(reader.getVectorSchemaRoot(), reader, reader);
            } catch (IOException e) {
                throw StorageException.of("read the Arrow schema", e);
            }
        });
    }

    /** The rows of one batch without dictionaries, which must not change until the write returns. */
    public static ArrowInput of(VectorSchemaRoot rows) {
        return of(rows, new DictionaryProvider.MapDictionaryProvider());
    }

    /** The rows of one batch and its dictionaries, which must not change until the write returns. */
    public static ArrowInput of(VectorSchemaRoot rows, DictionaryProvider dictionaries) {
        return new ArrowInput(() -> new Source(rows, dictionaries, null));
    }

    @Override
    public BatchSource open(@Nullable StructType target, InputContext context) {
        return source.get();
    }

    /** Cuts Arrow's batches, which may be of any size, into Silt's. */
    private static final class Source implements BatchSource {
        private final VectorSchemaRoot root;
        private final DictionaryProvider dictionaries;
        private final StructType schema;
        private @Nullable ArrowReader reader;
        private FromArrow columns;
        private int from;
        private int size;
        private long rows;

        Source(VectorSchemaRoot root, DictionaryProvider dictionaries, @Nullable ArrowReader reader) {
            this.root = root;
            this.dictionaries = dictionaries;
            this.reader = reader;
            schema = ArrowTypes.toDelta(root.getSchema().getFields(), dictionaries);
            columns = new FromArrow(dictionaries);
            size = reader == null ? root.getRowCount() : 0;
        }

        @Override
        public StructType schema() {
            return schema;
        }

        @Override
        public @Nullable Batch next() {
            while (from == size) {
                if (!load()) {
                    return null;
                }
            }
            int count = Math.min(size - from, rowsPerBatch());
            long first = rows + 1;
            Batch.Origin origin = row -> "row " + (first + row);
            try {
                Batch batch = new Batch(columns.struct(root.getFieldVectors(), schema, from, count, null), origin);
                from += count;
                rows += count;
                return batch;
            } catch (BadValueException e) {
                throw e.at(origin);
            }
        }

        private boolean load() {
            try {
                if (reader == null || !reader.loadNextBatch()) {
                    reader = null;
                    return false;
                }
            } catch (IOException e) {
                throw StorageException.of("read the Arrow batch after row " + rows, e);
            }
            columns = new FromArrow(dictionaries);
            from = 0;
            size = root.getRowCount();
            return true;
        }

        private int rowsPerBatch() {
            long bytes = 1;
            for (FieldVector vector : root.getFieldVectors()) {
                // Arrow reports the size as an int, which overflows for a very large vector.
                bytes += Math.max(Long.BYTES, Integer.toUnsignedLong(vector.getBufferSize()) / size);
            }
            return (int) Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / bytes));
        }
    }
}
