package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.rows.RecordReader;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Control;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.operations.changefeed.ChangeFeed;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The change data feed of a table that has {@code delta.enableChangeDataFeed} on: the rows that its commits inserted,
 * deleted and updated, version by version. Each has the table's columns, {@code _change_type}, {@code _commit_version}
 * and {@code _commit_timestamp}.
 */
public final class Changes extends OperationBuilder<Changes> {
    private final DeltaTable table;
    private final TableLog log;
    private final long first;
    private @Nullable Long last;
    private @Nullable Duration pollInterval;

    Changes(DeltaTable table, long first) {
        if (first < 0) {
            throw new InvalidCallException("There is no version " + first + ": versions start at 0.");
        }
        this.table = table;
        this.log = table.log();
        this.first = first;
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
        if (version < first) {
            throw new InvalidCallException(
                    "The changes cannot end at version " + version + ", since they start at " + first + ".");
        }
        last = version;
        return this;
    }

    /** Ends with the last commit at or before a time. */
    public Changes toTimestamp(Instant time) {
        return toVersion((time.isAfter(log.clock().instant()) ? log.latest() : log.at(time)).version());
    }

    /**
     * Waits for new commits after the latest, looking for them at this interval, until the last version if one is given.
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
        Control control = start("read of changes", log);
        return new ChangeFeed(
                log, first, last, pollInterval, control, () -> table.context().resources(control::isStopped));
    }

    /** The changes as records, which may have the components {@code changeType}, {@code commitVersion} and {@code commitTimestamp}. Close the stream. */
    public <T extends Record> Stream<T> stream(Class<T> type) {
        BatchSource source = batches();
        try {
            RecordReader<T> reader = RecordReader.of(type, source.schema());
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
