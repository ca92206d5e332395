package dev.silt.table.operations.changefeed;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.scan.ChangeReader;
import dev.silt.table.schema.HiddenColumns;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks through a table's commits and gives the changed rows of each. */
public final class ChangeFeed implements BatchSource {
    private final TableLog log;
    private final Options options;
    private final Control control;
    private final TableState readAs;
    private final ChangeColumns columns;
    private final ChangeChecks checks;
    private final Resources resources;
    private final NavigableMap<Long, Long> fileTimes = new TreeMap<>();
    private long last;
    private long latest;
    private long version;
    private long bytes;
    private long rows;
    private Instant time = Instant.EPOCH;
    private @Nullable ChangeReader reader;

    /**
     * What to read.
     *
     * @param pollInterval null unless it follows the table
     * @param select null for all columns
     * @param commitEnds is called with each version after its last row
     */
    public record Options(
            ChangeRange range,
            @Nullable Duration pollInterval,
            @Nullable List<String> select,
            Expression filter,
            LongConsumer commitEnds) {}

    public ChangeFeed(TableLog log, Options options, Control control, Supplier<Resources> granted) {
        this.control = control;
        TableState newest = log.latest();
        long first = options.range.first();
        this.log = log;
        this.options = options;
        latest = newest.version();
        requireStart(log, first, latest);
        long end = options.range.end(log, latest);
        last = options.pollInterval == null ? end : options.range.lastByCount();
        readAs = end >= latest ? newest : log.at(end);
        version = first - 1;
        columns = new ChangeColumns(readAs.schema(), options.select, options.filter);
        checks = new ChangeChecks(log, (first >= end ? readAs : log.at(first)).metadata(), readAs, columns::reads);
        resources = granted.get();
    }

    /** Refuses a first version that is later than the one after the latest. */
    public static void requireStart(TableLog log, long first, long latest) {
        if (first > latest + 1) {
            throw new InvalidCallException("Version " + first + " of "
                    + log.storage().location() + " does not exist yet. The latest is " + latest + ".");
        }
    }

    @Override
    public StructType schema() {
        return columns.schema();
    }

    /** The table's columns and the three change columns, whatever was selected. */
    public StructType allColumns() {
        return ChangeColumns.withChangeColumns(readAs.schema());
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            control.check();
            if (reader != null) {
                for (Batch read = reader.next(); read != null; read = reader.next()) {
                    Batch kept = columns.finish(read, version, time);
                    if (kept.size() > 0) {
                        rows += kept.size();
                        long first = options.range.first();
                        double share =
                                last == Long.MAX_VALUE ? Double.NaN : (version - first + 1.0) / (last - first + 1);
                        control.reportRows("read changes", rows, share);
                        return kept;
                    }
                }
                reader = null;
                options.commitEnds.accept(version);
            }
            if (version >= last) {
                return null;
            }
            awaitNextVersion();
            open(log.changes(version + 1, version + 1).get(0));
        }
    }

    @Override
    public void close() {
        try (resources) {
            if (reader != null) {
                reader.close();
            }
        }
    }

    private void open(LogEntry commit) {
        checks.requireReadable(commit);
        checks.requireKnown(commit);
        if (columns.reads(HiddenColumns.COMMIT_TIMESTAMP)) {
            Long recorded = checks.metadata().properties().inCommitTimestamps()
                    ? commit.info().inCommitTimestamp()
                    : null;
            time = Instant.ofEpochMilli(recorded == null ? fileTime(commit.version()) : recorded);
        }
        reader = new ChangeReader(
                log, List.of(commit), readAs.metadata(), columns.scanned(), columns.scanFilter(), resources);
        version = commit.version();
        bytes += ChangeRange.bytes(commit);
        if (bytes >= options.range.maxBytes()) {
            last = version;
        }
    }

    private long fileTime(long commit) {
        if (!fileTimes.containsKey(commit)) {
            Map.Entry<Long, Long> known = fileTimes.isEmpty() ? Map.entry(-1L, Long.MIN_VALUE) : fileTimes.lastEntry();
            fileTimes.putAll(log.commitTimesAfter(known.getKey(), known.getValue()));
        }
        fileTimes.headMap(commit).clear();
        Long millis = fileTimes.get(commit);
        if (millis == null) {
            throw new InvalidCallException(
                    "Version " + commit + " of " + location() + " is gone: log clean-up has removed it.");
        }
        return millis;
    }

    private void awaitNextVersion() {
        while (version >= latest) {
            TableState newest = log.latest();
            if (!newest.metadata().id().equals(readAs.metadata().id())) {
                throw ConflictException.ofReplacement(location());
            }
            latest = newest.version();
            if (version >= latest) {
                control.pause(Objects.requireNonNull(options.pollInterval));
            }
        }
    }

    private String location() {
        return log.storage().location();
    }
}
