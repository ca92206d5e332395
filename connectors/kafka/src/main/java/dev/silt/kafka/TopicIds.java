package dev.silt.kafka;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.TableState;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.MessageWriter;
import dev.silt.table.model.AppTransaction;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.Uuid;

/**
 * Decides whether stored offsets still apply after a topic's id has changed. Two different non-zero ids are different
 * topics. Older brokers report the zero id for every topic, so a change from or to zero may be a broker upgrade or a
 * new topic, and the user must say which.
 *
 * @param same the ids that the user says belong to the topic that the table was fed from
 * @param fresh the ids that the user says belong to a new topic
 */
@Internal
public record TopicIds(Set<String> same, Set<String> fresh) {
    private static final String ZERO = Uuid.ZERO_UUID.toString();

    /** A partition's offset under one id of the topic. */
    record Stored(String id, long offset, long time) {}

    /** Matches the sources of a topic's partitions under any id, with the groups {@code id} and {@code partition}. */
    private static Pattern sourcesOf(String topic) {
        return Pattern.compile(Pattern.quote(Feed.KAFKA + topic) + ":(?<id>[^:]+):(?<partition>\\d{1,9})");
    }

    /**
     * Copies the stored offsets to this id if the user has said that it is the same topic.
     *
     * @throws InvalidCallException if the change of id is ambiguous and the user has not said what it means
     */
    public void prepare(String topic, String id, MessageWriter writer) {
        lastStored(topic, writer).forEach((partition, last) -> {
            if (last.id().equals(id) || !(id.equals(ZERO) || last.id().equals(ZERO)) || fresh.contains(id)) {
                return;
            }
            String source = Feed.ofPartition(topic, id, partition).source();
            long offset = writer.offset(source);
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
            // If it is refused, another consumer has carried the offset over.
            writer.move(List.of(new OffsetRange(source, offset, last.offset())));
        });
    }

    /** By partition, the offset that was stored most recently. */
    static Map<Integer, Stored> lastStored(String topic, MessageWriter writer) {
        TableState table = writer.latest();
        Pattern sources = sourcesOf(topic);
        Map<Integer, Stored> last = new TreeMap<>();
        for (AppTransaction application : table == null ? List.<AppTransaction>of() : table.applications()) {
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
