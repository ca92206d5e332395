package dev.silt.table.messages;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Snapshot;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of bad messages, each once. Which messages are bad can change with the schema, so it goes by the offsets that
 * it holds and not by the highest. A count of each source's letters is the offset that keeps two writers apart.
 */
final class DeadLetters implements AutoCloseable {
    private static final String SCHEMA = "source STRING, topic STRING, `partition` INT, `offset` BIGINT, `key` BINARY,"
            + " `value` BINARY, reason STRING, rejected_at TIMESTAMP";

    private final DeltaTable table;
    private final Appender appender;

    record Letter(
            String source,
            @Nullable String topic,
            @Nullable Integer partition,
            long offset,
            byte @Nullable [] key,
            byte @Nullable [] value,
            String reason,
            Instant rejectedAt) {}

    /** Creates the table if it is missing. */
    DeadLetters(String location, DeltaTable destination) {
        table = DeltaTable.create(location, SCHEMA)
                .property("delta.autoOptimize.autoCompact", "true")
                .context(destination.context())
                .ifNotExists()
                .run();
        List<String> columns = Sql.schema(SCHEMA).fieldNames();
        if (table.location().equals(destination.location())
                || !table.snapshot().schema().fieldNames().containsAll(columns)) {
            throw new InvalidCallException(
                    table.location() + " cannot take dead letters. Name a new table, or another that"
                            + " has the columns " + columns + ".");
        }
        appender = table.appender().maxDelay(Duration.ZERO).open();
    }

    /** Returns once the table holds them all. They are in the order of their offsets. */
    void store(Feed feed, List<Decoded.Rejected> rejected) {
        while (true) {
            Snapshot snapshot = table.snapshot();
            List<Letter> letters = missing(snapshot, feed, rejected);
            if (letters.isEmpty()) {
                return;
            }
            long count = snapshot.applicationVersion(feed.source()).orElse(0);
            if (Outcomes.isStored(
                    appender.append(letters, new OffsetRange(feed.source(), count, count + letters.size())))) {
                return;
            }
        }
    }

    long stored() {
        return appender.counters().rows();
    }

    @Override
    public void close() {
        appender.close();
    }

    private List<Letter> missing(Snapshot snapshot, Feed feed, List<Decoded.Rejected> rejected) {
        Set<Object> held = new HashSet<>();
        try (Stream<Map<String, @Nullable Object>> rows = snapshot.scan()
                .where(
                        "source = ? AND `offset` BETWEEN ? AND ?",
                        feed.source(),
                        rejected.get(0).message().offset(),
                        rejected.get(rejected.size() - 1).message().offset())
                .select("offset")
                .maps()) {
            rows.forEach(row -> held.add(row.get("offset")));
        }
        Instant now = Internals.log(table).clock().instant();
        return rejected.stream()
                .filter(bad -> !held.contains(bad.message().offset()))
                .map(bad -> new Letter(
                        feed.source(),
                        feed.topic(),
                        feed.partition(),
                        bad.message().offset(),
                        bad.message().key(),
                        bad.message().value(),
                        bad.reason(),
                        now))
                .toList();
    }
}
