package dev.silt.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.table.DeltaTable;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The poll loop on Kafka's mock consumer, for what a test cannot make a real broker do. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TopicReaderTest {
    private static final String ZERO = "AAAAAAAAAAAAAAAAAAAAAA";
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);

    /** One runs before each poll. */
    private final Deque<Runnable> steps = new ArrayDeque<>();

    private DeltaTable table;
    private MockConsumer<byte[], byte[]> consumer;
    private String id;
    private List<Integer> messages;
    private Set<String> same = Set.of();
    private Set<String> fresh = Set.of();
    private boolean brokersAreAway;

    @BeforeEach
    void createTable(@TempDir Path folder) {
        table = DeltaTable.create(folder.toString(), "id INT").run();
    }

    private void topic(String topicId, Integer... values) {
        id = topicId;
        messages = List.of(values);
    }

    private void assign() {
        consumer.rebalance(List.of(PARTITION));
    }

    private String topicId() {
        if (brokersAreAway) {
            brokersAreAway = false;
            throw new SiltException("no broker answered", new TimeoutException());
        }
        return id;
    }

    private boolean beforePoll() {
        if (!steps.isEmpty()) {
            steps.remove().run();
        }
        consumer.updateEndOffsets(Map.of(PARTITION, (long) messages.size()));
        if (!consumer.assignment().isEmpty()) {
            for (int offset = (int) consumer.position(PARTITION); offset < messages.size(); offset++) {
                byte[] value = ("{\"id\":" + messages.get(offset) + "}").getBytes(StandardCharsets.UTF_8);
                consumer.addRecord(new ConsumerRecord<>("t", 0, offset, null, value));
            }
        }
        return false;
    }

    /** Returns the table's rows afterwards. */
    private List<Object> catchUp(Runnable... events) {
        steps.clear();
        steps.addAll(List.of(events));
        consumer = new MockConsumer<>("earliest");
        consumer.updatePartitions("t", List.of(new PartitionInfo("t", 0, null, null, null)));
        consumer.updateBeginningOffsets(Map.of(PARTITION, 0L));
        try (Writers writers = new Writers(
                topic -> new MessageWriter(table.appender(), new JsonFormat(), new MessageOptions()), false)) {
            new TopicReader(
                            consumer,
                            Topics.of("t"),
                            writers,
                            new TopicIds(same, fresh),
                            names -> Map.of("t", topicId()),
                            new TopicStart(StartPosition.earliest(), false))
                    .run(this::beforePoll, true);
        }
        return Tables.column(table, "id");
    }

    @Test
    void aConsumerWithoutPartitionsIsNotCaughtUpUntilTheTableIs() {
        topic("one", 1, 2);
        assertThat(catchUp(() -> consumer.rebalance(List.of()), () -> {}, this::assign))
                .containsExactly(1, 2);
    }

    @Test
    void aConsumerWithoutPartitionsEndsOnceAnotherHasStoredThem() {
        topic("one", 1, 2);
        Runnable other = () -> table.write(List.of(Map.of("id", 1), Map.of("id", 2)))
                .transaction("silt.kafka:t:one:0", 2)
                .run();
        assertThat(catchUp(() -> consumer.rebalance(List.of()), other)).containsExactly(1, 2);
    }

    @ParameterizedTest
    @CsvSource({ZERO + ",real", "real," + ZERO})
    void aChangeFromOrToTheZeroIdIsRefusedUntilItIsExplained(String before, String after) {
        topic(before, 1, 2);
        catchUp(this::assign);
        topic(after, 1, 2, 3);
        assertThatThrownBy(() -> catchUp(this::assign))
                .hasMessageContainingAll("sameTopic(\"" + after, "newTopic(\"" + after);

        same = Set.of(after);
        assertThat(catchUp(this::assign)).containsExactlyInAnyOrder(1, 2, 3);
        same = Set.of();
        topic(after, 1, 2, 3, 4);
        assertThat(catchUp(this::assign)).containsExactlyInAnyOrder(1, 2, 3, 4);
    }

    @Test
    void aTopicThatIsSaidToBeNewIsReadWholeAndSoIsItsSuccessor() {
        topic(ZERO, 1, 2);
        catchUp(this::assign);
        fresh = Set.of("second");
        topic("second", 3);
        assertThat(catchUp(this::assign)).containsExactlyInAnyOrder(1, 2, 3);
        topic("third", 4);
        assertThat(catchUp(this::assign)).containsExactlyInAnyOrder(1, 2, 3, 4);
    }

    @Test
    void aTopicThatIsMadeAnewUnderARunningConsumerIsStoredWholeAndOnce() {
        topic("first", 1, 2);
        catchUp(this::assign);
        Runnable replace = () -> {
            assign();
            topic("second", 3, 4, 5);
        };
        assertThat(catchUp(replace)).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
        assertThat(catchUp(this::assign)).hasSize(5);
    }

    @Test
    void messagesWhoseTopicCouldNotBeConfirmedAreReadAgain() {
        topic("one", 1, 2);
        assertThat(catchUp(() -> {
                    assign();
                    brokersAreAway = true;
                }))
                .containsExactly(1, 2);
    }
}
