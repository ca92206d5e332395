package dev.silt.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.AppenderFutures;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageWriterTest {
    private static final Feed FEED = Feed.ofPartition("events", "AAAAAAAAAAAAAAAAAAAAAQ", 3);

    @TempDir
    Path folder;

    private DeltaTable table;
    private String dead;

    @BeforeEach
    void createTable() {
        table = DeltaTable.create(
                        folder.resolve("table").toString(), "id BIGINT NOT NULL, ts TIMESTAMP, tags ARRAY<STRING>")
                .partitionBy("dt = date(ts)")
                .run();
        dead = folder.resolve("dead").toString();
    }

    private static List<Message> messages(long first, String... values) {
        List<Message> messages = new ArrayList<>();
        for (String value : values) {
            messages.add(new Message(
                    first + messages.size(), null, value == null ? null : value.getBytes(StandardCharsets.ISO_8859_1)));
        }
        return messages;
    }

    private static MessageWriter writer(AppenderBuilder appender, String deadLetters) {
        return new MessageWriter(appender, new JsonFormat(), new MessageOptions().deadLetters(deadLetters));
    }

    private static boolean write(MessageWriter writer, List<Message> messages) {
        long from = messages.get(0).offset();
        var durable = writer.write(FEED, messages, new OffsetRange(FEED.source(), from, from + messages.size()));
        writer.flush();
        return AppenderFutures.isStored(durable);
    }

    @Test
    void theNameOfAPartitionsOffsetNeverChanges() {
        assertThat(FEED.source()).isEqualTo("silt.kafka:events:AAAAAAAAAAAAAAAAAAAAAQ:3");
    }

    @Test
    void eachBadMessageGoesToTheDeadLettersWithItsOwnReason() {
        try (MessageWriter writer = writer(table.appender(), dead)) {
            write(
                    writer,
                    messages(
                            0,
                            "{\"id\":0,\n \"ts\":\"2026-01-31T10:00:00Z\"}",
                            "{\"id\":\"x\"}",
                            null,
                            "",
                            "[{\"id\":4}]",
                            "{\"id\":5}{\"id\":5}",
                            "{\"id\":6,\"new\":1}",
                            "{\"id\":null}",
                            "{\"id\":8,\"tags\":[\"\u00ff\"]}",
                            "{\"id\":9",
                            "{\"id\":10,\"ts\":\"2026-02-01T10:00:00Z\",\"dt\":\"2026-02-01\"}"));
            assertThat(writer.totals()).isEqualTo(new MessageWriter.Totals(2, 8, 1, 1));
        }

        assertThat(Tables.column(table, "id")).containsExactlyInAnyOrder(0L, 10L);
        assertThat(Tables.column(table, "dt"))
                .map(String::valueOf)
                .containsExactlyInAnyOrder("2026-01-31", "2026-02-01");
        DeltaTable letters = DeltaTable.open(dead);
        assertThat(Tables.column(letters, "offset")).containsExactly(1L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
        assertThat((byte[]) Tables.column(letters, "value").get(7))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("{\"id\":9");
        assertThat(Tables.column(letters, "reason"))
                .containsExactly(
                        "column \"id\": \"x\" is not a BIGINT",
                        "a message must be a JSON object, not empty",
                        "a message must be a JSON object, not an array",
                        "a message must hold one JSON object and nothing else",
                        "column \"new\": the table has no such field",
                        "column \"id\": null is not allowed, since the table says NOT NULL",
                        "the text is not valid UTF-8",
                        "the JSON is broken: unexpected end-of-input: expected close marker for Object");
    }

    @Test
    void brokenMessagesNeverCompleteEachOther() {
        List<String> parts = List.of(
                "{\"id\":1",
                "}",
                "{\"id\":1}{\"id\":1}",
                " ",
                "{\"id\":1}{\"id\":",
                "1}",
                "{\"id\":1,\"tags\":[",
                "]}");
        Random random = new Random(7);
        for (int round = 0; round < 300; round++) {
            String[] values = new String[2 + random.nextInt(round % 50 == 0 ? 6000 : 3)];
            Arrays.setAll(
                    values,
                    i -> random.nextInt(values.length) < 3
                            ? parts.get(random.nextInt(parts.size()))
                            : "{\"id\":" + i + "}");
            List<Long> bad = new ArrayList<>();
            MessageOptions options = new MessageOptions().onBad((message, error) -> bad.add(message.offset()));
            try (MessageWriter writer = new MessageWriter(table.appender(), new JsonFormat(), options)) {
                // A range that does not continue its source is refused, which saves the commit.
                var unused = writer.write(FEED, messages(0, values), new OffsetRange(FEED.source(), 1, 2));
            }

            assertThat(bad)
                    .containsExactlyElementsOf(LongStream.range(0, values.length)
                            .filter(i -> parts.contains(values[(int) i]))
                            .boxed()
                            .toList());
        }
    }

    @Test
    void withoutDeadLettersItStoresWhatCameBeforeABadMessageAndStops() {
        try (MessageWriter writer = writer(table.appender(), null)) {
            assertThatThrownBy(() -> write(writer, messages(0, "{\"id\":0}", "{\"id\":1}", "oops", "{\"id\":3}")))
                    .isInstanceOf(BadRowException.class)
                    .hasMessageStartingWith("events partition 3 offset 2: the JSON is broken");
            assertThat(writer.offset(FEED.source())).isEqualTo(2);
        }
        assertThat(Tables.column(table, "id")).containsExactly(0L, 1L);
    }

    @Test
    void aMessageThatIsReadAgainMakesOneLetterAlsoBelowOneThatIsStored() {
        try (MessageWriter writer = writer(table.appender(), dead)) {
            assertThat(write(writer, messages(1, "{\"id\":1}", "bad"))).isFalse();
            assertThat(write(writer, messages(0, "bad", "{\"id\":1}", "bad"))).isTrue();
            assertThat(write(writer, messages(0, "bad", "{\"id\":1}", "bad"))).isFalse();
        }
        assertThat(Tables.column(DeltaTable.open(dead), "offset")).containsExactlyInAnyOrder(0L, 2L);
        assertThat(Tables.column(table, "id")).containsExactly(1L);
    }

    @Test
    void aColumnThatWasJustAddedMakesNoBadMessage() {
        try (MessageWriter writer = writer(table.appender(), null)) {
            DeltaTable.open(table.location())
                    .write(List.of(Map.of("id", 7, "extra", "a")))
                    .mergeSchema()
                    .run();
            write(writer, messages(0, "{\"id\":0,\"extra\":\"b\"}"));
        }
        assertThat(Tables.column(table, "extra")).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void anUpsertsMessageWithoutItsSequenceIsADeadLetter() {
        try (MessageWriter writer = writer(table.appender().upsertOn("id").sequenceBy("ts"), dead)) {
            write(writer, messages(0, "{\"id\":1,\"ts\":\"2026-01-02\"}", "{\"id\":1}"));
            write(writer, messages(2, "{\"id\":1,\"ts\":\"2026-01-03\"}"));
        }
        assertThat(Tables.column(table, "dt")).map(String::valueOf).containsExactly("2026-01-03");
        assertThat(Tables.column(DeltaTable.open(dead), "offset")).containsExactly(1L);
    }

    @Test
    void refusesATableOfAnotherKindForDeadLetters() {
        assertThatThrownBy(() -> writer(table.appender(), dead + "/../table").close())
                .isInstanceOf(SiltException.class);
        DeltaTable.create(dead, "id INT").run();
        assertThatThrownBy(() -> writer(table.appender(), dead).close())
                .hasMessageContaining("cannot take dead letters");
    }
}
