package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.rows.RecordReader;
import dev.silt.columnar.rows.SingleUseIterable;
import dev.silt.columnar.task.CurrentOperation;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableState;
import dev.silt.table.masks.Masking;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.scan.ScanReporter;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A query of one version of a table: a filter, a projection and a limit. Get one from {@link Snapshot#scan}. A scan is
 * immutable and each option returns a new one, so it can be kept, shared between threads and run many times.
 *
 * <p>A scan is not affected by later commits. Column names are checked when it runs, and an unknown one throws
 * {@link InvalidCallException}. It can be the source of a write or a merge; see {@link DeltaTable#write(Scan)}.
 */
public final class Scan {
    private final Snapshot snapshot;
    private final TableState state;
    private final @Nullable List<ColumnPath> columns;
    private final Expression filter;
    private final long limit;
    private final Control control;

    Scan(Snapshot snapshot) {
        this(snapshot, null, Expressions.TRUE, Long.MAX_VALUE, Control.NONE);
    }

    private Scan(
            Snapshot snapshot, @Nullable List<ColumnPath> columns, Expression filter, long limit, Control control) {
        this.snapshot = snapshot;
        this.state = snapshot.state();
        this.columns = columns;
        this.filter = filter;
        this.limit = limit;
        this.control = control;
    }

    /**
     * Keeps only the rows that meet a SQL condition, as {@link #where(Expression)} does. Each {@code ?} takes the next
     * parameter.
     *
     * @throws InvalidCallException if the SQL cannot be parsed, or the parameters do not match its {@code ?}
     *     placeholders
     */
    public Scan where(String condition, @Nullable Object... parameters) {
        return where(Sql.expression(condition, parameters));
    }

    /**
     * Keeps only the rows that meet a condition, which may use columns that are not selected. The conditions of several
     * calls are combined with AND. Partitions, files, row groups and pages that cannot match are skipped.
     */
    public Scan where(Expression condition) {
        return new Scan(
                snapshot, columns, filter.equals(Expressions.TRUE) ? condition : filter.and(condition), limit, control);
    }

    /**
     * Returns only these columns, in this order. The default is all columns. A field such as {@code location.lat}
     * becomes a column of that name.
     */
    public Scan select(String... names) {
        return select(List.of(names));
    }

    /** As {@link #select(String...)}. */
    public Scan select(List<String> names) {
        StructType schema = state.schema();
        return new Scan(
                snapshot,
                names.stream().map(name -> TableDefinition.path(name, schema)).toList(),
                filter,
                limit,
                control);
    }

    /**
     * Returns at most this many of the matching rows. Of several limits, the lowest applies.
     *
     * @throws InvalidCallException if the limit is negative
     */
    public Scan limit(long rows) {
        if (rows < 0) {
            throw new InvalidCallException("A limit cannot be negative, as " + rows + " is.");
        }
        return new Scan(snapshot, columns, filter, Math.min(limit, rows), control);
    }

    /** As {@link OperationBuilder#cancelWhen}, for each run of the scan. */
    public Scan cancelWhen(BooleanSupplier condition) {
        return new Scan(snapshot, columns, filter, limit, control.cancelWhen(condition));
    }

    /**
     * As {@link OperationBuilder#timeLimit}, for each run of the scan. The time that the caller spends on the rows
     * counts too.
     */
    public Scan timeLimit(Duration time) {
        return new Scan(snapshot, columns, filter, limit, control.timeLimit(time));
    }

    /** As {@link OperationBuilder#onProgress}. It is called after each batch that the scan returns. */
    public Scan onProgress(Consumer<? super Progress> listener) {
        return new Scan(
                snapshot, columns, filter, limit, control.onProgress(report -> listener.accept(new Progress(report))));
    }

    /** The columns that the scan returns. */
    public StructType schema() {
        return bind(columns).schema();
    }

    /**
     * Runs the scan and returns its rows as column batches, which is the fastest form. The caller closes the result.
     */
    public ScanResult batches() {
        return batches(false);
    }

    /** Runs the scan and returns all rows at once, in a few large batches. They must fit in the heap. */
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
        Control started = start();
        Resources granted = resources(started);
        return CurrentOperation.run(granted.workers(), () -> {
            TableScan scan = bind(columns);
            ScanReporter reporter = new ScanReporter(snapshot.table().log(), scan);
            return new ScanResult(state.version(), scan, reporter, reporter.plan(state), limit, kept, started, granted);
        });
    }

    /**
     * Runs the scan and returns its rows as records or beans. Only the columns that the class has are read. The caller
     * closes the stream.
     *
     * @throws InvalidCallException if the class needs a column that {@code select} left out
     */
    public <T> Stream<T> stream(Class<T> type) {
        RecordReader<T> reader = RecordReader.of(type, schema()).requireSelected(state.schema());
        return rows(select(reader.columns()).batches(), reader::read);
    }

    /**
     * Runs the scan and returns its rows as maps from column name to the Java values of {@link Vector#get}. The caller
     * closes the stream.
     */
    public Stream<Map<String, @Nullable Object>> maps() {
        return rows(batches(), Scan::toMaps);
    }

    /**
     * Counts the matching rows, up to the limit. With no filter, or one on partition columns only, the count usually
     * comes from the log and no data file is read.
     */
    public long count() {
        try (Resources granted = resources(start())) {
            return CurrentOperation.run(granted.workers(), () -> {
                ScanReporter scan = new ScanReporter(snapshot.table().log(), bind(List.of()));
                return Math.min(limit, scan.count(state, granted));
            });
        }
    }

    /** Runs the whole scan, discards the rows, and reports what was read and what was skipped. */
    public ScanMetrics explain() {
        try (ScanResult result = batches()) {
            Batch batch = result.next();
            while (batch != null) {
                batch = result.next();
            }
            return result.metrics();
        }
    }

    /** Refuses to write these rows back to their table if an expression mask would mask them a second time. */
    void refuseMaskingTwice() {
        Masking.refuseOwnRows(state.metadata());
    }

    /** The rows as the input of a write or merge. A scan of that table's latest snapshot also joins its read set. */
    Input asSourceOf(Transaction transaction) {
        if (MaskedColumns.any(state.metadata()) && snapshot.belongsTo(transaction.log())) {
            refuseMaskingTwice();
        }
        if (snapshot.wasLatest()) {
            addTo(transaction);
        }
        return (target, context) -> cancelWhen(transaction.control()::isStopped).batches();
    }

    /** Makes a transaction conflict with changes to what the scan reads. Returns false if it is another table's. */
    boolean addTo(Transaction transaction) {
        boolean sameTable = snapshot.belongsTo(transaction.log());
        if (sameTable) {
            transaction.derivedFrom(state, filter);
        }
        return sameTable;
    }

    private Control start() {
        return control.start("scan", snapshot.table().log().clock());
    }

    private Resources resources(Control started) {
        return snapshot.table().context().resources(started::isStopped);
    }

    private TableScan bind(@Nullable List<ColumnPath> paths) {
        return new TableScan(state.metadata(), snapshot.table().log().storage(), paths, filter);
    }

    /** Converts rows to maps lazily, since a whole batch of maps takes many times the memory of its columns. */
    static Iterable<Map<String, @Nullable Object>> toMaps(Batch batch) {
        return new SingleUseIterable<>(
                IntStream.range(0, batch.size()).mapToObj(batch::row).iterator());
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
