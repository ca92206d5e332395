package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.rows.Once;
import dev.silt.columnar.rows.RecordReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.log.TableState;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.scan.TableScan;
import dev.silt.table.sql.Sql;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A query of one version of a table. Each step returns a new scan, so a scan can be kept, shared and run many times.
 */
public final class Scan {
    private final TableState state;
    private final Storage storage;
    private final Supplier<Resources> resources;
    private final @Nullable List<ColumnPath> columns;
    private final Expression filter;
    private final long limit;

    /** @param resources called for each run, which closes the result */
    Scan(TableState state, Storage storage, Supplier<Resources> resources) {
        this.state = state;
        this.storage = storage;
        this.resources = resources;
        columns = null;
        filter = Expressions.TRUE;
        limit = Long.MAX_VALUE;
    }

    private Scan(Scan base, @Nullable List<ColumnPath> columns, Expression filter, long limit) {
        state = base.state;
        storage = base.storage;
        resources = base.resources;
        this.columns = columns;
        this.filter = filter;
        this.limit = limit;
    }

    /** Keeps the rows that meet a SQL condition, and any earlier ones. Each {@code ?} takes the next parameter. */
    public Scan where(String condition, @Nullable Object... parameters) {
        return where(Sql.expression(condition, parameters));
    }

    /** Keeps the rows that meet a condition, and any earlier ones. It may use columns that are not selected. */
    public Scan where(Expression condition) {
        return new Scan(this, columns, filter.equals(Expressions.TRUE) ? condition : filter.and(condition), limit);
    }

    /** Returns only these columns, in this order. A field such as {@code location.lat} becomes a column of that name. */
    public Scan select(String... names) {
        return select(List.of(names));
    }

    /** As {@link #select(String...)}. */
    public Scan select(List<String> names) {
        StructType schema = state.schema();
        return new Scan(
                this,
                names.stream().map(name -> TableDefinition.path(name, schema)).toList(),
                filter,
                limit);
    }

    /** Returns at most this many of the matching rows, and no more than an earlier limit allows. */
    public Scan limit(long rows) {
        if (rows < 0) {
            throw new InvalidCallException("A limit cannot be negative, as " + rows + " is.");
        }
        return new Scan(this, columns, filter, Math.min(limit, rows));
    }

    /** The columns that the scan returns. */
    public StructType schema() {
        return bind(columns).schema();
    }

    /** The rows as column batches, which is the fastest form. Close the result. */
    public ScanResult batches() {
        return batches(false);
    }

    /** All rows at once, in few large batches. They must fit in the heap. */
    public List<Batch> toBatches() {
        List<Batch> all = new ArrayList<>();
        try (ScanResult result = batches(limit == Long.MAX_VALUE)) {
            for (Batch batch = result.next(); batch != null; batch = result.next()) {
                all.add(batch);
            }
        }
        return all;
    }

    private ScanResult batches(boolean kept) {
        TableScan scan = bind(columns);
        return new ScanResult(state.version(), scan, scan.plan(state.files()), limit, kept, resources.get());
    }

    /** The rows as records. Only the columns that the record has are read. Close the stream. */
    public <T extends Record> Stream<T> stream(Class<T> type) {
        RecordReader<T> reader = RecordReader.of(type, schema());
        return rows(select(reader.columns()).batches(), reader::read);
    }

    /** The rows as maps by column name, with the Java values of {@link Vector#get}. Close the stream. */
    public Stream<Map<String, @Nullable Object>> maps() {
        return rows(batches(), Scan::toMaps);
    }

    /** The number of rows. Without a filter, or with one on partition columns alone, the log usually has the answer. */
    public long count() {
        TableScan scan = bind(List.of());
        try (Resources granted = resources.get()) {
            return Math.min(limit, scan.count(scan.plan(state.files()).files(), granted));
        }
    }

    /** Runs the scan, drops the rows, and tells what was read and skipped. */
    public ScanMetrics explain() {
        try (ScanResult result = batches()) {
            Batch batch = result.next();
            while (batch != null) {
                batch = result.next();
            }
            return result.metrics();
        }
    }

    private TableScan bind(@Nullable List<ColumnPath> paths) {
        return new TableScan(state.metadata(), storage, paths, filter);
    }

    /** Each map is made as it is asked for, since a batch of them takes many times the memory of its columns. */
    static Iterable<Map<String, @Nullable Object>> toMaps(Batch batch) {
        return new Once<>(IntStream.range(0, batch.size()).mapToObj(batch::row).iterator());
    }

    static <T> Stream<T> rows(BatchSource result, Function<Batch, Iterable<T>> convert) {
        Spliterator<T> rows = new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
            private Iterator<T> current = Collections.emptyIterator();

            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
                while (!current.hasNext()) {
                    Batch batch = result.next();
                    if (batch == null) {
                        return false;
                    }
                    current = convert.apply(batch).iterator();
                }
                action.accept(current.next());
                return true;
            }
        };
        return StreamSupport.stream(rows, false).onClose(result::close);
    }
}
