package dev.silt.table.messages;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Scan;
import dev.silt.table.Snapshot;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dead-letter table, which stores each bad message once.
 *
 * <p>Duplicates are found by looking up the stored offsets, not by a highest offset, because a schema change can make
 * an earlier message bad. The count of each source's dead letters is stored as a compare-and-set offset, so that two
 * writers cannot both add the same message.
 */
final class DeadLetters implements AutoCloseable {
    /** The columns that a table must have. Earlier releases wrote no others. */
    private static final String REQUIRED =
            "source STRING, topic STRING, `partition` INT, `offset` BIGINT, `key` BINARY,"
                    + " `value` BINARY, reason STRING, rejected_at TIMESTAMP";

    private static final String SCHEMA =
            REQUIRED + ", `timestamp` TIMESTAMP, headers ARRAY<STRUCT<`key`: STRING, `value`: BINARY>>";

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
            Instant rejectedAt,
            @Nullable Instant timestamp,
            @Nullable List<Message.Header> headers) {
        Message message() {
            return new Message(
                    offset,
                    key,
                    value,
                    timestamp == null ? -1 : timestamp.toEpochMilli(),
                    headers == null ? List.of() : headers,
                    null);
        }
    }

    record Origin(
            String source, @Nullable String topic, @Nullable Integer partition) {}

    /** Creates the table if it is missing. */
    DeadLetters(String location, DeltaTable destination) {
        table = DeltaTable.at(location, destination.context());
        boolean isDestination = table.location().equals(destination.location());
        if (!isDestination) {
            new MessageTable(table).create(Sql.schema(SCHEMA), create -> {});
        }
        List<String> columns = Sql.schema(REQUIRED).fieldNames();
        if (isDestination || !table.snapshot().schema().fieldNames().containsAll(columns)) {
            throw new InvalidCallException(
                    table.location() + " cannot take dead letters. Name a new table, or another that"
                            + " has the columns " + columns + ".");
        }
        MessageTable.addColumns(table, Sql.schema(SCHEMA));
        appender = table.appender().maxDelay(Duration.ZERO).open();
    }

    /** Stores those of the messages that the table lacks, and waits for the commit. They must be sorted by offset. */
    void store(Feed feed, List<DecodedMessages.Rejected> rejected) {
        while (true) {
            Snapshot snapshot = table.snapshot();
            List<Letter> letters = missing(snapshot, feed, rejected);
            if (letters.isEmpty()) {
                return;
            }
            long count = snapshot.applicationVersion(feed.source()).orElse(0);
            if (AppenderFutures.isStored(
                    appender.append(letters, new OffsetRange(feed.source(), count, count + letters.size())))) {
                return;
            }
        }
    }

    /** The offsets of a source's letters, from this one on. */
    Set<Long> offsetsFrom(String source, long from) {
        Snapshot snapshot = table.snapshot();
        return snapshot.applicationVersion(source).isEmpty()
                ? Set.of()
                : offsets(snapshot, source, from, Long.MAX_VALUE);
    }

    /** The feeds that have letters. */
    List<Feed> feeds() {
        try (Stream<Origin> origins = table.snapshot().scan().stream(Origin.class)) {
            return origins.distinct()
                    .map(origin -> new Feed(origin.source(), "dead letter ", origin.topic(), origin.partition()))
                    .toList();
        }
    }

    /** By offset, the size of the value of each of a source's letters before an offset. */
    NavigableMap<Long, Long> sizes(String source, long end) {
        NavigableMap<Long, Long> sizes = new TreeMap<>();
        try (Stream<Letter> letters = between(table.snapshot(), source, 0, end).stream(Letter.class)) {
            letters.forEach(letter -> sizes.put(letter.offset(), letter.value == null ? 0L : letter.value.length));
        }
        return sizes;
    }

    /** A source's messages in a range of offsets, in their order. */
    List<Message> read(String source, long from, long to) {
        try (Stream<Letter> letters = between(table.snapshot(), source, from, to).stream(Letter.class)) {
            return letters.map(Letter::message)
                    .sorted(Comparator.comparingLong(Message::offset))
                    .toList();
        }
    }

    void deleteBefore(String source, long offset) {
        table.delete("source = ? AND `offset` < ?", source, offset);
    }

    long stored() {
        return appender.counters().rows();
    }

    @Override
    public void close() {
        appender.close();
    }

    private List<Letter> missing(Snapshot snapshot, Feed feed, List<DecodedMessages.Rejected> rejected) {
        Set<Long> held = offsets(
                snapshot,
                feed.source(),
                rejected.get(0).message().offset(),
                rejected.get(rejected.size() - 1).message().offset() + 1);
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
                        now,
                        bad.message().time(),
                        bad.message().headers()))
                .toList();
    }

    private static Set<Long> offsets(Snapshot snapshot, String source, long from, long to) {
        try (Stream<Map<String, @Nullable Object>> rows =
                between(snapshot, source, from, to).select("offset").maps()) {
            return rows.map(row -> (Long) row.get("offset")).collect(Collectors.toSet());
        }
    }

    private static Scan between(Snapshot snapshot, String source, long from, long to) {
        return snapshot.scan().where("source = ? AND `offset` >= ? AND `offset` < ?", source, from, to);
    }
}
