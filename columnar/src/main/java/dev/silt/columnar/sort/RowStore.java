package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.JoinedSize;
import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds rows in memory in compact form until they are read back in another order. Numbers are bit-packed, and repeated
 * strings share a dictionary. So the rows take a fraction of the heap, and their batches can be garbage-collected
 * early.
 */
public final class RowStore {
    /**
     * Rows are packed once this many bytes have arrived, and gathered in parallel from this size on. Smaller steps are
     * not worth their fixed cost for each column.
     */
    private static final int LEAST_STEP_BYTES = 256 << 10;

    /** Output parts are kept this small so that they are collected while still in the young generation. */
    private static final long PART_BYTES_PER_THREAD = 8 << 20;

    /** With fewer rows a column fits in the CPU cache, so {@link Regrouping} gains nothing. */
    private static final int LEAST_REGROUPED_ROWS = 1 << 18;

    /** With more parts, a segment has too few rows of each for {@link Regrouping} to help. */
    private static final int MOST_REGROUPED_PARTS = 1 << 11;

    /** An empty dictionary takes about 64 KiB, so with more columns than this they alone could fill much of the heap. */
    private static final long MOST_DICTIONARIES = Runtime.getRuntime().maxMemory() / 16 / (64 << 10);

    /**
     * Above this average value size, parts are kept small: large ones gain nothing, and in a small heap their arrays
     * are humongous objects to the garbage collector.
     */
    static final int LONG_VALUE_BYTES = 256;

    private static final int LONG_VALUES_PART_BYTES = 384 << 10;

    private final StructType schema;
    private final Workers workers;
    private final List<StoredColumn> columns = new ArrayList<>();
    private final RowQueue arriving = new RowQueue();
    private int rows;
    private final JoinedSize joined = new JoinedSize();

    /** What {@link #joined} came to when rows were last stored. */
    private long joinedWhenStored;

    private long storedBytes;

    /** The rows that are gathered one at a time. */
    private final BitSet largeRows = new BitSet(0);

    /** An empty store for rows of this schema. */
    public RowStore(StructType schema, Workers workers) {
        this(schema, column -> true, workers);
    }

    /** Creates a store that tries dictionaries only for the column indexes that {@code worthwhile} accepts. */
    RowStore(StructType schema, IntPredicate worthwhile, Workers workers) {
        this.schema = schema;
        this.workers = workers;
        boolean triesDictionaries = Types.countColumns(schema, Kind::isBytes) <= MOST_DICTIONARIES;
        for (StructField field : schema.fields()) {
            columns.add(StoredColumn.of(field.getDataType(), triesDictionaries && worthwhile.test(columns.size())));
        }
    }

    /** Adds a slice of a struct of the schema. Rows are numbered from 0 in the order in which they come. */
    public void add(Slice slice) {
        findLargeRows(slice, rows);
        arriving.add(slice);
        rows = Math.addExact(rows, slice.size());
        joined.add(slice);
        if (joined.bytes() - joinedWhenStored >= LEAST_STEP_BYTES) {
            store();
        }
    }

    /**
     * About the most that adding a slice would take. It can be far more than the slice's own size, since a column that
     * stops being constant is stored for all earlier rows too.
     */
    public long growth(Slice slice) {
        return joined.growth(slice);
    }

    private void findLargeRows(Slice slice, int firstNumber) {
        if (slice.bytes() <= HeapLimit.LARGE_ROW_BYTES) {
            return;
        }
        if (slice.size() == 1) {
            largeRows.set(firstNumber);
            return;
        }
        int middle = (slice.from() + slice.to()) >>> 1;
        findLargeRows(new Slice(slice.vector(), slice.from(), middle), firstNumber);
        findLargeRows(new Slice(slice.vector(), middle, slice.to()), firstNumber + middle - slice.from());
    }

    public int rows() {
        return rows;
    }

    public long heapBytes() {
        return storedBytes + arriving.bytes();
    }

    /** One column, or field of a struct, of the rows from {@code from} until {@code to}. */
    public Vector range(ColumnPath path, int from, int to) {
        int[] numbers = new int[to - from];
        Gather.sequence(from, numbers.length, numbers);
        return column(path).gather(Selection.of(numbers));
    }

    /** Passes the rows with these numbers to {@code out}, in parts of up to about {@code partBytes}. */
    public void gather(int[] numbers, long partBytes, Consumer<Slice> out) {
        store();
        gather(numbers, partRows(partBytes), null, out);
    }

    /**
     * Like {@code gather}, for an order that has every row once. It is faster, but the store is unusable afterwards.
     */
    public void drain(int[] order, long partBytes, Consumer<Slice> out) {
        store();
        int partRows = partRows(partBytes);
        boolean regroups =
                largeRows.isEmpty() && rows >= LEAST_REGROUPED_ROWS && (long) partRows * MOST_REGROUPED_PARTS >= rows;
        gather(order, partRows, regroups ? new Regrouping(columns, order, partRows, workers) : null, out);
    }

    private int partRows(long partBytes) {
        double bytes = (double) Math.min(partBytes, PART_BYTES_PER_THREAD * workers.threads());
        if (joined.bytes() > (long) LONG_VALUE_BYTES * rows * columns.size()) {
            bytes = Math.min(bytes, LONG_VALUES_PART_BYTES);
        }
        return 1 + (int) Math.min(rows, bytes / Math.max(1, (double) joined.bytes() / rows));
    }

    private void gather(int[] numbers, int partRows, @Nullable Regrouping regrouping, Consumer<Slice> out) {
        for (int part = 0, from = 0; from < numbers.length; part++) {
            int[] wanted = Arrays.copyOfRange(numbers, from, partEnd(numbers, from, partRows));
            from += wanted.length;
            Selection selection = regrouping == null ? Selection.of(wanted) : regrouping.part(part, wanted);
            Vector[] gathered = new Vector[columns.size()];
            forEachColumn(
                    (long) ((double) joined.bytes() * wanted.length / rows),
                    i -> gathered[i] = columns.get(i).gather(selection));
            out.accept(Slice.of(new StructVector(schema, wanted.length, List.of(gathered), null)));
        }
    }

    private int partEnd(int[] numbers, int from, int partRows) {
        int end = from + Math.min(partRows, numbers.length - from);
        for (int i = from; i < end && !largeRows.isEmpty(); i++) {
            if (largeRows.get(numbers[i])) {
                return Math.max(i, from + 1);
            }
        }
        return end;
    }

    /** Passes all rows to {@code out} in stable sorted order, in parts of up to about {@code partBytes}. */
    void sort(List<SortKey> keys, long partBytes, Consumer<Slice> out) {
        if (rows > 0) {
            store();
            drain(
                    RadixSort.order(
                            rows,
                            workers.map(
                                    keys.size(),
                                    i -> column(keys.get(i).column()).asKey(workers)),
                            keys,
                            workers),
                    partBytes,
                    out);
        }
    }

    /** The further heap that sorting takes for copies of these keys. */
    long keyBytes(List<SortKey> keys) {
        long bytes = 0;
        for (SortKey key : keys) {
            bytes += column(key.column()).keyBytes();
        }
        return bytes;
    }

    /** Packs the rows that have arrived. After that, any number of threads may call {@link #range}. */
    public void store() {
        if (arriving.rows() == 0) {
            return;
        }
        RowSpan span = arriving.take(Integer.MAX_VALUE, Long.MAX_VALUE);
        forEachColumn(span.bytes(), i -> {
            for (Slice slice : span.slices()) {
                columns.get(i).add(slice.field(i));
            }
        });
        joinedWhenStored = joined.bytes();
        storedBytes = 0;
        for (StoredColumn column : columns) {
            storedBytes += column.heapBytes();
        }
    }

    private void forEachColumn(long bytes, IntConsumer work) {
        if (bytes >= LEAST_STEP_BYTES) {
            workers.forEach(columns.size(), work);
        } else {
            for (int i = 0; i < columns.size(); i++) {
                work.accept(i);
            }
        }
    }

    private StoredColumn column(ColumnPath path) {
        StoredColumn column = columns.get(schema.indexOf(path.names().get(0)));
        for (String name : path.names().subList(1, path.names().size())) {
            column = column.field(name);
        }
        return column;
    }
}
