package dev.silt.columnar.rows;

import dev.silt.columnar.Errors;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Batches of records or maps. The caller's thread pulls the objects, and workers convert a few chunks ahead of it. */
final class ObjectSource implements BatchSource {
    // Few enough that the objects stay in the cache while one column after another is taken from them.
    private static final int CHUNK_ROWS = 1 << 11;
    private static final long ROW_BYTES = 1 << 30;
    private static final long BUDGET_PER_CHUNK = 8L * Batch.TARGET_BYTES;

    private final StructType schema;
    private final Iterator<?> objects;
    private final long expectedRows;
    private final String advice;
    private final Workers workers;
    private final long chunksAhead;
    private final Deque<Workers.Task<Batch>> converting = new ArrayDeque<>();
    private long pulledRows;
    private long returnedRows;

    /** Takes a negative {@code expectedRows} for an unknown number. Any {@code advice} ends the error for a value. */
    ObjectSource(StructType schema, Iterator<?> objects, long expectedRows, String advice, Resources resources) {
        this.schema = schema;
        this.objects = objects;
        this.expectedRows = expectedRows;
        this.advice = advice;
        workers = resources.workers();
        chunksAhead = Math.max(
                1, Math.min(2L * workers.threads() - 1, resources.budget().total() / BUDGET_PER_CHUNK));
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        while (converting.size() < chunksAhead && objects.hasNext()) {
            workers.checkCancelled();
            Supplier<Batch> conversion = pull();
            if (converting.isEmpty() && !objects.hasNext()) {
                // Waking another thread for the only chunk would cost more than a small one takes.
                returnedRows = pulledRows;
                return conversion.get();
            }
            converting.add(workers.submit(conversion));
        }
        if (converting.isEmpty()) {
            return null;
        }
        Batch batch = converting.remove().join();
        returnedRows += batch.size();
        return batch;
    }

    @Override
    public double progress() {
        return expectedRows > 0 ? Math.min(1, (double) returnedRows / expectedRows) : Double.NaN;
    }

    @Override
    public void close() {
        converting.forEach(Workers.Task::discard);
        converting.clear();
    }

    /** A row that stays as it is when the iterator moves on. */
    static Entries row(@Nullable Object object) {
        Entries entries = Entries.of(object);
        if (entries == null) {
            throw new BadValueException(0, BadValueException.show(object) + " is neither a record nor a map");
        }
        return entries;
    }

    private Supplier<Batch> pull() {
        long first = pulledRows + 1;
        Batch.Origin origin = row -> "row " + (first + row);
        Object[] chunk = new Object[expectedRows > 0 ? (int) Math.min(CHUNK_ROWS, expectedRows) : CHUNK_ROWS];
        RecordClass record = null;
        int size = 0;
        long bytes = 0;
        while (size < chunk.length && bytes < Batch.TARGET_BYTES && objects.hasNext()) {
            Object object = objects.next();
            try {
                if (object instanceof Record) {
                    record = record != null && record.type == object.getClass()
                            ? record
                            : RecordClass.of(object.getClass());
                    bytes += Weight.ofRecord(record, object, 0);
                    chunk[size] = object;
                } else {
                    chunk[size] = row(object);
                    bytes += Weight.of(chunk[size], 0) + (long) schema.length() * Long.BYTES;
                }
                if (bytes > ROW_BYTES) {
                    throw new BadValueException(0, "the row is over the limit of 1 GiB");
                }
            } catch (BadValueException e) {
                String place = origin.describe(size);
                throw e.at(index -> place);
            }
            size++;
        }
        pulledRows += size;
        int rows = size;
        return () -> {
            try {
                Map<ColumnPath, BitSet> missingKeys = new HashMap<>();
                Vector encoded = new Encoder(ColumnPath.of(), missingKeys).column(schema, chunk, rows);
                return new Batch((StructVector) encoded, new SparseOrigin(origin, missingKeys));
            } catch (BadValueException e) {
                throw advice.isEmpty() ? e.at(origin) : Errors.endWith(e.at(origin), advice);
            }
        };
    }
}
