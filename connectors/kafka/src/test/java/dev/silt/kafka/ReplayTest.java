package dev.silt.kafka;

import static dev.silt.kafka.Feeding.FEED;
import static dev.silt.kafka.Feeding.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.MetadataColumn;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    private DeltaTable table;
    private DeltaTable letters;

    @BeforeEach
    void createTable(@TempDir Path folder) {
        table = DeltaTable.create(folder.resolve("table").toString(), "id INT").run();
        letters = DeltaTable.at(folder.resolve("dead").toString());
    }

    private MessageOptions options() {
        return new MessageOptions().deadLetters(letters.location());
    }

    private void read(Message... messages) {
        Feeding.run(table.appender(), RecordFormat.json(), options(), messages);
    }

    private KafkaIngest ingest(AppenderBuilder appender) {
        return KafkaIngest.of("127.0.0.1:1", "events", appender).deadLetters(letters.location());
    }

    private IngestResult replay(NewFields newFields) {
        return ingest(DeltaTable.open(table.location()).appender())
                .newFields(newFields)
                .replayDeadLetters();
    }

    @Test
    void eachLetterIsStoredOnceItsCauseIsMendedAndTheOthersStay() {
        read(value("{\"id\":\"x\"}"), value("{\"id\":1,\"a\":1}"), value("{\"id\":2}"), value("{\"id\":3,\"b\":1}"));
        assertThat(replay(NewFields.REJECT).deadLetters()).isEqualTo(3);
        table.write(List.of(Map.of("id", 0, "b", 0))).mergeSchema().run();

        assertThat(replay(NewFields.REJECT).rows()).isEqualTo(1);
        assertThat(Tables.column(letters, "offset")).containsExactlyInAnyOrder(0L, 1L);
        read(value("{\"id\":4,\"a\":1}"));
        assertThat(replay(NewFields.ADD).rows()).isEqualTo(2);
        assertThat(replay(NewFields.ADD).rows()).isZero();

        assertThat(Tables.column(table, "id")).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
        assertThat(Tables.column(letters, "offset")).containsExactly(0L);
    }

    @Test
    void aReplayThatDiedBeforeDeletingItsLettersStoresNothingAgain() {
        read(value("{\"id\":1,\"a\":1}"));
        long before = letters.snapshot().version();
        replay(NewFields.IGNORE);
        letters.append(letters.snapshotAt(before).scan());

        assertThat(replay(NewFields.IGNORE).rows()).isZero();
        assertThat(Tables.column(table, "id")).containsExactly(1);
        assertThat(Tables.rows(letters)).isEmpty();
    }

    @Test
    void aRunThatDiedAfterStoringALetterLeavesThatMessageToTheReplay() {
        Message message = value("{\"id\":1,\"a\":1}");
        try (MessageWriter writer = new MessageWriter(table.appender(), new JsonFormat(), options())) {
            var unused = writer.write(FEED, List.of(message), null);
        }
        assertThat(replay(NewFields.IGNORE).rows()).isZero();
        Feeding.run(table.appender(), RecordFormat.json(), options().newFields(NewFields.IGNORE), message);
        replay(NewFields.IGNORE);

        assertThat(Tables.column(table, "id")).containsExactly(1);
    }

    @Test
    void aFirstRunInTheWrongFormatCanBeMadeGoodThoughItCreatedNoTable(@TempDir Path folder) {
        table = DeltaTable.at(folder.toString());
        Message message = value("{\"id\":1}");
        RecordFormat avro = RecordFormat.avro(SchemaRegistry.at("http://127.0.0.1:1"));
        Feeding.run(table.appender(), avro, options(), message);
        assertThat(table.exists()).isFalse();

        read(message);
        replay(NewFields.REJECT);
        assertThat(Tables.rows(table)).containsExactly("{id=1}");
    }

    @Test
    void replaysThatRaceStoreEachLetterOnce() {
        read(IntStream.range(0, 50)
                .mapToObj(id -> value("{\"id\":" + id + ",\"a\":\"" + "x".repeat(200_000) + "\"}"))
                .toArray(Message[]::new));
        Stream.generate(() ->
                        CompletableFuture.runAsync(() -> replay(NewFields.IGNORE), work -> new Thread(work).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(Tables.column(table, "id"))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 50).boxed().toList());
        assertThat(Tables.rows(letters)).isEmpty();
    }

    @Test
    void aFunctionGetsTheLettersKeyHeadersAndTimestamp() {
        List<Message.Header> headers = List.of(new Message.Header("h", "v".getBytes(UTF_8)));
        read(new Message(0, "k".getBytes(UTF_8), "7".getBytes(UTF_8), 1234, headers, null));

        ingest(table.appender().mergeSchema())
                .format(RecordFormat.of(
                        new StringDeserializer(),
                        new StringDeserializer(),
                        record -> List.of(Map.of(
                                "id",
                                Integer.valueOf(record.value()),
                                "seen",
                                record.topic()
                                        + record.partition()
                                        + record.key()
                                        + record.timestamp()
                                        + new String(
                                                record.headers().lastHeader("h").value(), UTF_8)))))
                .replayDeadLetters();
        assertThat(Tables.rows(table)).containsExactly("{id=7, seen=events3k1234v}");
    }

    @Test
    void anUpsertNeedsASequenceSoThatAnOldLetterCannotReplaceANewerRow() {
        AppenderBuilder upsert = table.appender().upsertOn("id");
        Feeding.run(
                upsert,
                RecordFormat.json(),
                options().column(MetadataColumn.OFFSET, "at"),
                value("{\"id\":1,\"a\":1}"),
                value("{\"id\":1}"));
        assertThatThrownBy(ingest(upsert)::replayDeadLetters).hasMessageContaining("sequenceBy");

        ingest(upsert.sequenceBy("at"))
                .metadataColumn(MetadataColumn.OFFSET, "at")
                .newFields(NewFields.IGNORE)
                .replayDeadLetters();
        assertThat(Tables.rows(table)).containsExactly("{id=1, at=1}");
    }

    @Test
    void theLettersOfOtherTopicsAreLeftAlone() {
        read(value("{\"id\":1,\"a\":1}"));
        KafkaIngest.of(
                        "127.0.0.1:1",
                        Topics.matching("other.*"),
                        table.appender().mergeSchema())
                .deadLetters(letters.location())
                .replayDeadLetters();
        assertThat(Tables.column(letters, "source")).containsExactly(FEED.source());
    }
}
