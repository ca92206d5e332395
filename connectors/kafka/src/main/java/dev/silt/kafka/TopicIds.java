package dev.silt.kafka;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Outcomes;
import dev.silt.table.model.AppTransaction;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.Uuid;

/**
 * Settles what a change of a topic's id means. Two real ids are two topics. Older brokers give every topic the zero id,
 * so a change from or to that may be an upgrade of the brokers or another topic, and only the user knows which.
 *
 * @param same the ids that the user says belong to the topic that the table was fed from
 * @param fresh the ids that the user says belong to a new topic
 */
record TopicIds(DeltaTable table, String topic, Set<String> same, Set<String> fresh) {
    private static final String ZERO = Uuid.ZERO_UUID.toString();

    private static final String KAFKA = "silt.kafka:";

    /** A partition's offset under one id of the topic. */
    private record Stored(String id, long offset, long time) {}

    /** The source's name is stored in tables, so its form must never change. The id tells a topic from its namesakes. */
    static Feed feed(String topic, String topicId, int partition) {
        return new Feed(
                KAFKA + topic + ":" + topicId + ":" + partition,
                topic + " partition " + partition + " offset ",
                topic,
                partition);
    }

    /** Matches the sources of a topic's partitions under any id, with the groups {@code id} and {@code partition}. */
    private static Pattern sourcesOf(String topic) {
        return Pattern.compile(Pattern.quote(KAFKA + topic) + ":(?<id>[^:]+):(?<partition>\\d{1,9})");
    }

    /** Returns once the offsets under this id say where to read. Throws if the user must first say what the id means. */
    void prepare(String id, Appender appender) {
        lastStored().forEach((partition, last) -> {
            if (last.id().equals(id) || !(id.equals(ZERO) || last.id().equals(ZERO)) || fresh.contains(id)) {
                return;
            }
            String source = feed(topic, id, partition).source();
            long offset = appender.offset(source);
            if (offset >= last.offset()) {
                return;
            }
            if (!same.contains(id)) {
                throw new InvalidCallException("The topic \"" + topic + "\" now has the id " + id
                        + ", but the table stored it under " + last.id() + ". Older brokers give all topics the id "
                        + ZERO
                        + ", so Silt cannot tell whether it is the same topic. To go on from the stored offsets, use"
                        + " sameTopic(\"" + id + "\"). To read it from its start, use newTopic(\""
                        + id + "\").");
            }
            CompletableFuture<Long> carried =
                    appender.append(List.of(), new OffsetRange(source, offset, last.offset()));
            appender.flush();
            // If it is refused, another consumer has carried the offset over.
            Outcomes.isStored(carried);
        });
    }

    /** By partition, the offset that was stored most recently. */
    private Map<Integer, Stored> lastStored() {
        Pattern sources = sourcesOf(topic);
        Map<Integer, Stored> last = new TreeMap<>();
        for (AppTransaction application : Internals.log(table).latest().applications()) {
            Matcher source = sources.matcher(application.appId());
            if (source.matches()) {
                long time = Objects.requireNonNullElse(application.lastUpdated(), 0L);
                last.merge(
                        Integer.parseInt(source.group("partition")),
                        new Stored(source.group("id"), application.version(), time),
                        BinaryOperator.maxBy(Comparator.comparingLong(Stored::time)));
            }
        }
        return last;
    }
}
