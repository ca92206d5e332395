package dev.silt.table.operations.changefeed;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ChangeReader;
import dev.silt.table.schema.HiddenColumns;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks through a table's commits and gives the changed rows of each. */
public final class ChangeFeed implements BatchSource {
    private static final long MILLIS_BETWEEN_CHECKS = 100;

    private final TableLog log;
    private final @Nullable Duration pollInterval;
    private final TableState readAs;
    private final StructType schema;
    private final Resources resources;
    private final Control control;
    private final long first;
    private final long last;
    private long rows;
    private final NavigableMap<Long, Long> fileTimes = new TreeMap<>();
    private long latest;
    private long version;
    private TableMetadata metadata;
    private Instant time = Instant.EPOCH;
    private @Nullable ChangeReader reader;

    public ChangeFeed(
            TableLog log,
            long first,
            @Nullable Long end,
            @Nullable Duration pollInterval,
            Control control,
            Supplier<Resources> granted) {
        this.control = control;
        TableState newest = log.latest();
        this.log = log;
        this.pollInterval = pollInterval;
        latest = newest.version();
        if (first > latest + 1) {
            throw new InvalidCallException(
                    "Version " + first + " of " + location() + " does not exist yet. The latest is " + latest + ".");
        }
        last = Math.min(end == null ? Long.MAX_VALUE : end, pollInterval == null ? latest : Long.MAX_VALUE);
        readAs = last >= latest ? newest : log.at(last);
        this.first = first;
        version = first - 1;
        metadata = (first >= latest ? newest : log.at(first)).metadata();
        requireRecorded(Math.min(first, latest));

        schema = HiddenColumns.withChangeType(readAs.metadata())
                .schema()
                .add(HiddenColumns.COMMIT_VERSION, LongType.LONG)
                .add(HiddenColumns.COMMIT_TIMESTAMP, TimestampType.TIMESTAMP);
        resources = granted.get();
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            control.check();
            Batch batch = reader == null ? null : reader.next();
            if (batch != null) {
                rows += batch.size();
                control.reportRows(
                        "read changes",
                        rows,
                        last == Long.MAX_VALUE ? Double.NaN : (version - first + 1.0) / (last - first + 1));
                List<Vector> columns = new ArrayList<>(batch.columns());
                columns.add(Vector.repeat(LongType.LONG, version, batch.size()));
                columns.add(Vector.repeat(TimestampType.TIMESTAMP, time, batch.size()));
                return new Batch(schema, batch.size(), columns);
            } else if (version >= last) {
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

    private void open(LogEntry entry) {
        List<TableMetadata> replaced = entry.actions(TableMetadata.class);
        if (!replaced.isEmpty() && entry.actions(RemovedFile.class).stream().anyMatch(RemovedFile::dataChange)) {
            requireRemovedRowsReadable(log.at(entry.version() - 1).metadata(), replaced.get(0), entry.version());
        }
        replaced.forEach(newer -> metadata = newer);
        requireRecorded(entry.version());
        if (!entry.actions(DataFile.class).isEmpty()
                || !entry.actions(RemovedFile.class).isEmpty()) {
            requireReadable(metadata, entry.version());
        }
        Long recorded =
                metadata.properties().inCommitTimestamps() ? entry.info().inCommitTimestamp() : null;
        time = Instant.ofEpochMilli(recorded == null ? fileTime(entry.version()) : recorded);
        reader = new ChangeReader(log, entry, readAs.metadata(), resources);
        version = entry.version();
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
                pause(Objects.requireNonNull(pollInterval).toMillis());
            }
        }
    }

    private void pause(long millis) {
        for (long left = Math.max(1, millis); left > 0; left -= MILLIS_BETWEEN_CHECKS) {
            control.check();
            try {
                Thread.sleep(Math.min(left, MILLIS_BETWEEN_CHECKS));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("The wait for changes was interrupted.");
            }
        }
    }

    private void requireRecorded(long commit) {
        if (!metadata.properties().changeDataFeed()) {
            throw new InvalidCallException(
                    "The changes of version " + commit + " of " + location()
                            + " were not recorded. Set delta.enableChangeDataFeed to true, and read from the version that sets it.");
        }
    }

    private void requireReadable(TableMetadata written, long commit) {
        if (!written.equals(readAs.metadata()) && !SchemaFit.isReadable(written, readAs.metadata())) {
            throw new InvalidCallException("Version " + commit + " of " + location()
                    + " has columns or partitions that version " + readAs.version()
                    + " does not have. Read the changes before and after that change of schema separately.");
        }
    }

    /** The rows that a commit deletes are given without the columns that it drops, as in Spark. */
    private void requireRemovedRowsReadable(TableMetadata before, TableMetadata after, long commit) {
        if (!SchemaFit.isReadableWithoutDropped(before, after)) {
            throw new InvalidCallException(
                    "Version " + commit + " of " + location() + " changed the partitioning or a column's"
                            + " type, so the rows that it removed do not fit its columns. Read the changes up to version "
                            + (commit - 1) + ", then version " + commit + " whole, then the changes after it.");
        }
    }

    private String location() {
        return log.storage().location();
    }
}
