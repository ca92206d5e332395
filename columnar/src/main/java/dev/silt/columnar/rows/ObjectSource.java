package dev.silt.columnar.rows;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Errors;
import dev.silt.columnar.InputContext;
import dev.silt.columnar.Limits;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Types;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Converts an iterator of row objects to batches. The caller's thread reads the iterator, and worker threads convert a
 * few chunks ahead.
 */
public final class ObjectSource implements BatchSource {
    // Few enough that the objects stay in the CPU cache while each column in turn is extracted from them.
    private static final int CHUNK_ROWS = 1 << 11;

    private static final long BUDGET_PER_CHUNK = 8L * Batch.TARGET_BYTES;

    private final StructType schema;
    private final int columns;
    private final Iterator<?> objects;
    private final long expectedRows;
    private final String advice;
    private final String place;
    private final Workers workers;
    private final long chunksAhead;
    private final Deque<Workers.Task<Batch>> converting = new ArrayDeque<>();
    private long pulledRows;
    private long returnedRows;
    /** Whether the last chunk was large, in which case the next is not read until it has been returned. */
    private boolean large;

    /** {@code expectedRows} is negative if unknown. {@code advice}, unless empty, is appended to a bad row's error. */
    ObjectSource(StructType schema, Iterator<?> objects, long expectedRows, String advice, InputContext context) {
        this(schema, objects, expectedRows, advice, "row ", Resources.of(context));
    }

    /** Error messages identify a row as {@code place} followed by its number. */
    public ObjectSource(StructType schema, Iterator<?> objects, String place, InputContext context) {
        this(schema, objects, -1, "", place, Resources.of(context));
    }

    private ObjectSource(
            StructType schema,
            Iterator<?> objects,
            long expectedRows,
            String advice,
            String place,
            Resources resources) {
        this.place = place;
        this.schema = schema;
        this.columns = Types.countColumns(schema);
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
        while (converting.size() < (large ? 1 : chunksAhead) && objects.hasNext()) {
            workers.checkCancelled();
            Supplier<Batch> conversion = pull();
            if (converting.isEmpty() && (large || !objects.hasNext())) {
                // Convert the only chunk on this thread, since a hand-over can cost more than the conversion.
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

    /** Returns the object as a row, copying a map or tree so that the iterator may reuse it. */
    static Object row(@Nullable Object object) {
        Object row = RowFormats.rowType(object) == null ? Entries.of(object) : object;
        if (row == null) {
            throw new BadValueException(
                    0, BadValueException.show(object) + " is not a row, such as a record, a bean or a map");
        }
        return row;
    }

    private Supplier<Batch> pull() {
        long first = pulledRows + 1;
        Batch.Origin origin = row -> place + (first + row);
        Object[] chunk = new Object[expectedRows > 0 ? (int) Math.min(CHUNK_ROWS, expectedRows) : CHUNK_ROWS];
        RowType type = null;
        long absentBytes = 0;
        int size = 0;
        long bytes = 0;
        while (size < chunk.length && bytes < Batch.TARGET_BYTES && objects.hasNext()) {
            Object object = objects.next();
            try {
                if (type == null || object == null || !type.describes(object)) {
                    type = RowFormats.rowType(object);
                    absentBytes = (long) Long.BYTES * Math.max(0, columns - (type == null ? 0 : type.fields.size()));
                }
                chunk[size] = type == null ? row(object) : object;
                long rowBytes = type == null ? SizeEstimate.of(chunk[size], 0) : type.weigh(chunk[size], 0);
                bytes += absentBytes + rowBytes;
                // A row of up to twice the limit is refused later, when it is fitted to the table and the error can
                // name its column.
                if (rowBytes > Math.min(Limits.ROW_BYTES, 2L * HeapLimit.ROW_BYTES)) {
                    throw new BadValueException(0, HeapLimit.problem("the row takes", rowBytes));
                }
            } catch (BadValueException e) {
                throw e.inRow(size).at(origin);
            }
            size++;
        }
        pulledRows += size;
        large = bytes > HeapLimit.LARGE_BATCH_BYTES;
        int rows = size;
        return () -> {
            try {
                return Encoder.batch(schema, chunk, rows, origin);
            } catch (BadRowException e) {
                throw advice.isEmpty() ? e : Errors.endWith(e, advice);
            }
        };
    }
}
