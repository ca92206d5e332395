package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.rows.RecordReader;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.operations.changefeed.ChangeFeed;
import dev.silt.table.operations.changefeed.ChangeRange;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's change data feed: the rows that its commits inserted, deleted and updated, in version order. Each row
 * has the table's columns, {@code _change_type}, {@code _commit_version} and {@code _commit_timestamp}. Get one from
 * {@link DeltaTable#changesFrom(long)}.
 *
 * <p>Appends, overwrites, restores and deletes that rewrite no file can be read from any table. Other commits need
 * {@code delta.enableChangeDataFeed}. Reading throws {@link InvalidCallException} when it reaches a commit whose
 * changes were not recorded, or whose rows do not fit the columns being read. It never conflicts with a writer, except
 * that {@link #follow} throws {@link ConflictException} if the table is replaced.
 */
public final class Changes extends OperationBuilder<Changes> {
    private final DeltaTable table;
    private final TableLog log;
    private ChangeRange range;
    private @Nullable Duration pollInterval;
    private @Nullable List<String> columns;
    private Expression filter = Expressions.TRUE;
    private LongConsumer commitEnds = version -> {};

    Changes(DeltaTable table, long first) {
        if (first < 0) {
            throw new InvalidCallException("There is no version " + first + ": versions start at 0.");
        }
        this.table = table;
        this.log = table.log();
        this.range = ChangeRange.from(first);
    }

    /** Starts with the first commit at or after a time. */
    static Changes since(DeltaTable table, Instant time) {
        TableLog log = table.log();
        List<HistoryEntry> newestFirst = historyBackTo(time, log);
        long first = newestFirst.get(0).version() + 1;
        for (HistoryEntry entry : newestFirst) {
            if (entry.timestamp().isBefore(time)) {
                return new Changes(table, first);
            }
            first = entry.version();
        }
        if (first > 0 && newestFirst.get(newestFirst.size() - 1).timestamp().isAfter(time)) {
            throw new InvalidCallException("The changes of " + log.storage().location() + " since " + time
                    + " may be gone: its log starts at version " + first + ".");
        }
        return new Changes(table, first);
    }

    /** Reads the history back to a time, in growing steps, because each entry costs a request to the store. */
    private static List<HistoryEntry> historyBackTo(Instant time, TableLog log) {
        for (int limit = 64; ; limit = (int) Math.min(Integer.MAX_VALUE, 8L * limit)) {
            List<HistoryEntry> entries = log.history(limit);
            if (entries.size() < limit || entries.get(limit - 1).timestamp().isBefore(time)) {
                return entries;
            }
        }
    }

    /**
     * Sets the last version to read, inclusive. The default is the latest.
     *
     * @throws InvalidCallException if it is before the first version
     */
    public Changes toVersion(long version) {
        if (version < range.first()) {
            throw new InvalidCallException(
                    "The changes cannot end at version " + version + ", since they start at " + range.first() + ".");
        }
        range = range.to(version);
        return this;
    }

    /**
     * Sets the last version to read to the last commit at or before a time. A time in the future means the latest.
     *
     * @throws InvalidCallException if the time is before the first version to read
     */
    public Changes toTimestamp(Instant time) {
        return toVersion((time.isAfter(log.clock().instant()) ? log.latest() : log.at(time)).version());
    }

    /**
     * Reads at most this many commits, including those that change no row. Of several limits, the lowest applies.
     *
     * @throws InvalidCallException if the limit is less than 1
     */
    public Changes maxCommits(long commits) {
        range = range.limited(positive(commits, "commits"), Long.MAX_VALUE);
        return this;
    }

    /**
     * Stops after the commit at which the files that hold the changes reach this total size. A commit is never split,
     * so at least one is read, however large. Of several limits, the lowest applies.
     *
     * @throws InvalidCallException if the limit is less than 1
     */
    public Changes maxBytes(long bytes) {
        range = range.limited(Long.MAX_VALUE, positive(bytes, "bytes"));
        return this;
    }

    private static long positive(long limit, String unit) {
        if (limit < 1) {
            throw new InvalidCallException("The limit on " + unit + " must be at least 1, not " + limit + ".");
        }
        return limit;
    }

    /**
     * Fixes the last version to read, from the limits and the commits that exist now, and returns it. Later commits are
     * then not read, so a consumer can store this version in the same commit as its output. If there is nothing to
     * read, it returns the version before the first.
     *
     * @throws InvalidCallException if the first version is more than one past the latest
     */
    public long endVersion() {
        long latest = log.latest().version();
        ChangeFeed.requireStart(log, range.first(), latest);
        long end = range.end(log, latest);
        range = ChangeRange.from(range.first()).to(end);
        return end;
    }

    /**
     * Keeps only the rows that meet a SQL condition, as {@link #where(Expression)} does. Each {@code ?} takes the next
     * parameter.
     *
     * @throws InvalidCallException if the SQL cannot be parsed, or the parameters do not match its {@code ?}
     *     placeholders
     */
    public Changes where(String condition, @Nullable Object... parameters) {
        return where(Sql.expression(condition, parameters));
    }

    /**
     * Keeps only the rows that meet a condition. The conditions of several calls are combined with AND. A condition may
     * use any column, including the three change columns. An update's pre-image and post-image are tested separately.
     */
    public Changes where(Expression condition) {
        filter = filter.equals(Expressions.TRUE) ? condition : filter.and(condition);
        return this;
    }

    /**
     * Returns only these columns, in this order. The default is all columns. Change columns such as
     * {@code _change_type} are returned only if they are named. A field such as {@code location.lat} becomes a column
     * of that name.
     */
    public Changes select(String... names) {
        return select(List.of(names));
    }

    /** As {@link #select(String...)}. */
    public Changes select(List<String> names) {
        columns = List.copyOf(names);
        return this;
    }

    /**
     * Adds a listener that is called with each version once all of its rows have been returned, even if it had none. It
     * runs on the reading thread when that asks for more rows, before any wait for the next commit.
     */
    public Changes onCommitEnd(LongConsumer listener) {
        commitEnds = commitEnds.andThen(listener);
        return this;
    }

    /**
     * Keeps reading after the latest version, polling for new commits at this interval, until {@link #toVersion} or a
     * limit is reached. An interrupt or {@link #cancelWhen} ends the wait with a {@link CancellationException}.
     *
     * @throws InvalidCallException if the interval is not positive
     */
    public Changes follow(Duration interval) {
        if (interval.isNegative() || interval.isZero()) {
            throw new InvalidCallException("The interval at which to look for commits must be more than zero.");
        }
        pollInterval = interval;
        return this;
    }

    /**
     * Reads the changes as column batches, each with rows of one version only. The caller closes the result.
     *
     * @throws InvalidCallException if the first version is more than one past the latest or was removed by log
     *     clean-up, or if the filter or selection names an unknown column
     */
    public BatchSource batches() {
        return open();
    }

    private ChangeFeed open() {
        Control control = start("read of changes", log);
        return new ChangeFeed(
                log,
                new ChangeFeed.Options(range, pollInterval, columns, filter, commitEnds),
                control,
                () -> table.context().resources(control::isStopped));
    }

    /**
     * Reads the changes as records or beans, which may have the properties {@code changeType}, {@code commitVersion}
     * and {@code commitTimestamp}. The caller closes the stream.
     *
     * @throws InvalidCallException as for {@link #batches}, or if the class needs a column that {@code select} left out
     */
    public <T> Stream<T> stream(Class<T> type) {
        ChangeFeed source = open();
        try {
            RecordReader<T> reader = RecordReader.of(type, source.schema()).requireSelected(source.allColumns());
            StructType wanted = new StructType(
                    reader.columns().stream().map(source.schema()::get).toList());
            return Scan.rows(source, batch -> reader.read(batch.select(wanted)));
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    /**
     * Reads the changes as maps from column name to value. The caller closes the stream.
     *
     * @throws InvalidCallException as for {@link #batches}
     */
    public Stream<Map<String, @Nullable Object>> maps() {
        return Scan.rows(batches(), Scan::toMaps);
    }
}
