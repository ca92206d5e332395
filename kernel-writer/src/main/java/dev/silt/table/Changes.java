package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.rows.RecordReader;
import dev.silt.columnar.vector.BatchSource;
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
 * The rows that a table's commits inserted, deleted and updated, version by version. Each has the table's columns,
 * {@code _change_type}, {@code _commit_version} and {@code _commit_timestamp}.
 *
 * <p>Appends, overwrites, restores and deletes that rewrite no file can be read from any table. Other commits need
 * {@code delta.enableChangeDataFeed}. Reading throws {@link InvalidCallException} when it comes to a commit whose changes
 * are not known, or whose rows do not fit the columns being read. It never conflicts with a writer.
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

    /** Each entry costs a request, so a recent time must not take the whole history. */
    private static List<HistoryEntry> historyBackTo(Instant time, TableLog log) {
        for (int limit = 64; ; limit = (int) Math.min(Integer.MAX_VALUE, 8L * limit)) {
            List<HistoryEntry> entries = log.history(limit);
            if (entries.size() < limit || entries.get(limit - 1).timestamp().isBefore(time)) {
                return entries;
            }
        }
    }

    /** Ends with this version, in place of the latest. */
    public Changes toVersion(long version) {
        if (version < range.first()) {
            throw new InvalidCallException(
                    "The changes cannot end at version " + version + ", since they start at " + range.first() + ".");
        }
        range = range.to(version);
        return this;
    }

    /** Ends with the last commit at or before a time. */
    public Changes toTimestamp(Instant time) {
        return toVersion((time.isAfter(log.clock().instant()) ? log.latest() : log.at(time)).version());
    }

    /** Takes at most this many commits, those that change no row included. The lowest of several limits holds. */
    public Changes maxCommits(long commits) {
        range = range.limited(positive(commits, "commits"), Long.MAX_VALUE);
        return this;
    }

    /**
     * Ends with the commit at which the files that hold the changes reach this size. A commit is never split, so at least
     * one is taken, however large. The lowest of several limits holds.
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
     * Settles which version the changes end with, by the limits and the commits that exist now, and returns it. Later
     * commits are then not read, so the version can be stored in the same commit as what is made of the rows. If there is
     * nothing to read, it is the version before the first.
     */
    public long endVersion() {
        long latest = log.latest().version();
        ChangeFeed.requireStart(log, range.first(), latest);
        long end = range.end(log, latest);
        range = ChangeRange.from(range.first()).to(end);
        return end;
    }

    /** Keeps the rows that meet a SQL condition, and any earlier ones. Each {@code ?} takes the next parameter. */
    public Changes where(String condition, @Nullable Object... parameters) {
        return where(Sql.expression(condition, parameters));
    }

    /**
     * Keeps the rows that meet a condition, and any earlier ones. It may use any column, the three of the change among
     * them. The two rows of an update are tested one by one.
     */
    public Changes where(Expression condition) {
        filter = filter.equals(Expressions.TRUE) ? condition : filter.and(condition);
        return this;
    }

    /**
     * Returns only these columns, in this order. Name {@code _change_type} and the others of the change to get them. A
     * field such as {@code location.lat} becomes a column of that name.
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
     * Tells a listener each version once all of its rows have been returned, also if it had none. The listener runs on the
     * reading thread when that asks for more, before any wait for the next commit. Each call adds a listener.
     */
    public Changes onCommitEnd(LongConsumer listener) {
        commitEnds = commitEnds.andThen(listener);
        return this;
    }

    /**
     * Waits for new commits after the latest, looking for them at this interval, until a last version or a limit is reached.
     * An interrupt or {@link #cancelWhen} ends the wait with a {@link CancellationException}.
     */
    public Changes follow(Duration interval) {
        if (interval.isNegative() || interval.isZero()) {
            throw new InvalidCallException("The interval at which to look for commits must be more than zero.");
        }
        pollInterval = interval;
        return this;
    }

    /** The changes as column batches, each of one version. Close the result. */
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

    /** The changes as records or beans, which may have the properties {@code changeType}, {@code commitVersion} and {@code commitTimestamp}. Close the stream. */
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

    /** The changes as maps by column name. Close the stream. */
    public Stream<Map<String, @Nullable Object>> maps() {
        return Scan.rows(batches(), Scan::toMaps);
    }
}
