package dev.silt.kafka;

import static dev.silt.kafka.Feeding.FEED;
import static dev.silt.kafka.Feeding.keyed;
import static dev.silt.kafka.Feeding.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.MetadataColumn;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.net.ConnectException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of records: new tables and fields, metadata columns, tombstones, and the user's own function. */
class RecordsToRowsTest {
    @TempDir
    Path folder;

    private DeltaTable table;
    private RecordFormat format = RecordFormat.json();
    private final MessageOptions options = new MessageOptions();

    record Word(long id, String word) {}

    @BeforeEach
    void nameTable() {
        table = DeltaTable.at(folder.resolve("table").toString());
    }

    private void create(String columns) {
        DeltaTable.create(table.location(), columns).run();
    }

    private List<String> append(Message... messages) {
        return Feeding.run(table.appender(), format, options, messages);
    }

    private List<String> write(AppenderBuilder appender, Message... messages) {
        return Feeding.run(appender, format, options, messages);
    }

    private String schema() {
        return TypeNames.sql(table.snapshot().schema());
    }

    @Test
    void aMissingTableIsCreatedFromTheGoodMessages() {
        options.create(create -> create.partitionBy("dt = date(ts)")).column(MetadataColumn.OFFSET, "at");
        assertThat(append(
                        value("{\"id\":1,\"ts\":\"2026-01-31T10:00:00Z\",\"later\":null}"),
                        value("oops"),
                        value("{\"id\":2.5,\"geo\":{\"tags\":[\"a\"]}}")))
                .singleElement()
                .asString()
                .contains("offset 1");

        assertThat(table.snapshot().schema().fieldNames()).containsExactlyInAnyOrder("id", "ts", "geo", "at", "dt");
        assertThat(Tables.column(table, "id")).containsExactlyInAnyOrder(1.0, 2.5);
    }

    @Test
    void offsetsThatPassBeforeThereIsATableAreStoredWithIt() {
        try (MessageWriter writer = new MessageWriter(table.appender().upsertOn("id"), format.open(), options)) {
            var unused = writer.write(FEED, List.of(keyed("7", null)), new OffsetRange(FEED.source(), 0, 1));
            assertThat(table.exists()).isFalse();
            assertThat(writer.offset(FEED.source())).isEqualTo(1);
            Message row = new Message(1, null, "{\"id\":1}".getBytes(UTF_8));
            unused = writer.write(FEED, List.of(row), new OffsetRange(FEED.source(), 1, 2));
        }
        assertThat(Tables.rows(table)).containsExactly("{id=1}");
        assertThat(table.snapshot().applicationVersion(FEED.source())).hasValue(2);
    }

    @Test
    void aMistakenKeyLeavesNoTableBehind() {
        assertThatThrownBy(() -> write(table.appender().upsertOn("idd"), value("{\"id\":1}")))
                .isInstanceOf(InvalidCallException.class);
        assertThat(table.exists()).isFalse();
    }

    @Test
    void newFieldsAreRejectedIgnoredOrAddedAtAnyDepth() {
        create("id INT, geo STRUCT<x: INT>, parts ARRAY<STRUCT<n: INT>>");
        Message[] messages = {
            value("{\"id\":1,\"top\":\"a\"}"),
            value("{\"id\":2,\"geo\":{\"x\":1,\"y\":2}}"),
            value("{\"id\":3,\"parts\":[{\"n\":1,\"m\":true}]}"),
            value("{\"id\":4,\"never\":null}")
        };
        assertThat(append(messages))
                .map(reason -> reason.replaceAll(".*\"(.*)\": the table has no such field.", "$1"))
                .containsExactly("top", "geo.y", "parts.m");

        options.newFields(NewFields.IGNORE);
        assertThat(append(messages)).isEmpty();
        assertThat(Tables.rows(table)).hasSize(5).contains("{id=2, geo={x=1}, parts=null}");

        options.newFields(NewFields.ADD);
        assertThat(append(messages)).isEmpty();
        assertThat(Tables.rows(table))
                .contains(
                        "{id=1, geo=null, parts=null, top=a}",
                        "{id=2, geo={x=1, y=2}, parts=null, top=null}",
                        "{id=3, geo=null, parts=[{n=1, m=true}], top=null}");
    }

    @Test
    void aBadMessageAddsNoColumnAndANewOneOfMixedValuesIsText() {
        create("id INT");
        options.newFields(NewFields.ADD);
        assertThat(append(value("{\"id\":\"x\",\"junk\":1}"), value("{\"id\":1}")))
                .hasSize(1);
        assertThat(append(value("{\"id\":2,\"any\":{\"a\":1}}"), value("{\"id\":3,\"any\":5}")))
                .isEmpty();

        assertThat(Tables.rows(table)).containsExactly("{id=1, any=null}", "{id=2, any={\"a\":1}}", "{id=3, any=5}");
    }

    @Test
    void mergeSchemaAddsFieldsAndSoContradictsIgnoringThem() {
        create("id INT");
        assertThat(write(table.appender().mergeSchema(), value("{\"id\":1,\"b\":2}")))
                .isEmpty();
        assertThat(Tables.rows(table)).containsExactly("{id=1, b=2}");
        options.newFields(NewFields.IGNORE);
        assertThatThrownBy(() -> write(table.appender().mergeSchema(), value("{}")))
                .hasMessageContaining("cannot go with newFields(IGNORE)");
    }

    @Test
    void theMarkerOfDeletesIsReadThoughNewFieldsAreIgnored() {
        create("id INT");
        options.newFields(NewFields.IGNORE);
        write(
                table.appender().upsertOn("id").deleteWhen("op = 'd'"),
                value("{\"id\":1,\"x\":1}"),
                value("{\"id\":2}"),
                value("{\"id\":1,\"op\":\"d\"}"),
                value("{\"id\":2,\"__silt_deleted\":true}"));
        assertThat(Tables.rows(table)).containsExactly("{id=2}");
    }

    @Test
    void metadataColumnsAreAddedAndFilled() {
        create("id INT");
        Stream.of(MetadataColumn.values()).forEach(part -> options.column(part, part.defaultName()));
        List<Message.Header> headers =
                List.of(new Message.Header("h", "1".getBytes(UTF_8)), new Message.Header("h", null));
        assertThat(append(
                        new Message(0, "k".getBytes(UTF_8), "{\"id\":1}".getBytes(UTF_8), 1500, headers, null),
                        value("{\"id\":2}"),
                        value("{\"id\":3,\"_kafka_offset\":9}")))
                .singleElement()
                .asString()
                .contains("name of this metadata column");

        assertThat(Tables.rows(table))
                .containsExactly(
                        "{id=1, _kafka_key=k, _kafka_headers=[{key=h, value=1}, {key=h, value=null}], _kafka_topic=events,"
                                + " _kafka_partition=3, _kafka_offset=0, _kafka_timestamp=1970-01-01T00:00:01.500Z}",
                        "{id=2, _kafka_key=null, _kafka_headers=[], _kafka_topic=events, _kafka_partition=3,"
                                + " _kafka_offset=1, _kafka_timestamp=null}");
    }

    @Test
    void aMetadataColumnOfAnotherTypeIsRefusedAtTheStart() {
        create("id INT");
        options.column(MetadataColumn.TIMESTAMP, "id");
        assertThatThrownBy(() -> append(value("{}"))).hasMessageContaining("must be a TIMESTAMP");
    }

    @Test
    void anAppendSkipsTombstones() {
        assertThat(append(keyed("1", "{\"id\":1}"), keyed("1", null))).isEmpty();
        assertThat(Tables.rows(table)).containsExactly("{id=1}");
        assertThat(table.snapshot().applicationVersion(FEED.source())).hasValue(2);
    }

    @Test
    void aTombstoneDeletesItsKeyInOrderWhetherThatIsTextAJsonStringOrAnObject() {
        create("id INT NOT NULL, v STRING NOT NULL");
        AppenderBuilder upsert = table.appender().upsertOn("id");
        write(
                upsert,
                IntStream.rangeClosed(1, 5)
                        .mapToObj(id -> value("{\"id\":" + id + ",\"v\":\"a\"}"))
                        .toArray(Message[]::new));

        assertThat(write(
                        upsert,
                        keyed("1", null),
                        keyed("\"2\"", null),
                        keyed("{\"id\":3}", null),
                        keyed("4", null),
                        value("{\"id\":4,\"v\":\"back\"}"),
                        keyed(null, null),
                        keyed("x", null)))
                .hasSize(2)
                .allMatch(reason -> reason.contains("skipTombstones()"));
        options.skipTombstones();
        write(upsert, keyed("5", null));

        assertThat(Tables.rows(table)).containsExactly("{id=4, v=back}", "{id=5, v=a}");
    }

    @Test
    void theRecordsKeyAndOffsetCanBeAnUpsertsKeyAndSequence() {
        options.column(MetadataColumn.KEY, "k").column(MetadataColumn.OFFSET, "at");
        AppenderBuilder upsert = table.appender().upsertOn("k").sequenceBy("at");
        assertThat(write(upsert, keyed("a", "{\"v\":1}"), keyed("b", "{\"v\":2}"), keyed("b", "{\"v\":3}")))
                .isEmpty();
        assertThat(write(upsert, keyed("a", null))).isEmpty();

        assertThat(Tables.rows(table)).containsExactly("{v=3, k=b, at=2}");
    }

    @Test
    void aFunctionMakesNoneOneOrManyRowsAndItsExceptionIsABadMessage() {
        options.column(MetadataColumn.OFFSET, "at");
        format = RecordFormat.of(
                new StringDeserializer(),
                new StringDeserializer(),
                record -> Stream.of(record.value().split(" "))
                        .filter(word -> !word.isEmpty())
                        .map(word -> new Word(Long.parseLong(record.key()), word))
                        .toList());

        assertThat(append(keyed("1", "a b"), keyed("2", ""), keyed("x", "c"), keyed("4", "d"), keyed("5", null)))
                .singleElement()
                .asString()
                .contains("offset 2", "NumberFormatException");
        assertThat(Tables.rows(table))
                .containsExactly("{id=1, word=a, at=0}", "{id=1, word=b, at=0}", "{id=4, word=d, at=3}");
        assertThat(schema()).isEqualTo("STRUCT<id: BIGINT, word: STRING, at: BIGINT>");
    }

    @Test
    void aTombstonesKeyGoesThroughTheFunctionsDeserializer() {
        format = RecordFormat.of(
                new LongDeserializer(),
                new StringDeserializer(),
                record -> List.of(new Word(record.key(), record.value())));
        byte[] one = new LongSerializer().serialize("", 1L);
        byte[] two = new LongSerializer().serialize("", 2L);
        byte[] word = "w".getBytes(UTF_8);

        write(
                table.appender().upsertOn("id"),
                new Message(0, one, word),
                new Message(0, two, word),
                new Message(0, one, null));
        assertThat(Tables.rows(table)).containsExactly("{id=2, word=w}");
    }

    @Test
    void anOutageBehindADeserializerEndsTheRunAndBlamesNoMessage() {
        format = RecordFormat.of(
                new StringDeserializer(),
                (topic, bytes) -> {
                    throw new SerializationException("no schema", new ConnectException("refused"));
                },
                record -> List.of());
        assertThatThrownBy(() -> append(value("a"))).isInstanceOf(SerializationException.class);
    }

    @Test
    void countersExistBeforeTheRunAndSettingsThatWouldBeIgnoredAreRefused() {
        KafkaIngest ingest = KafkaIngest.of("127.0.0.1:1", "events", table.appender());
        assertThat(ingest.counters().rows()).isZero();
        for (String key : List.of("value.deserializer", "schema.registry.url", "max.pol.records", "acks")) {
            assertThatThrownBy(KafkaIngest.of("127.0.0.1:1", "events", table.appender())
                            .setting(key, "x")::run)
                    .isInstanceOf(InvalidCallException.class)
                    .hasMessageContaining(key + " would be ignored");
        }
        assertThat(ConsumerSettings.of(Map.of("interceptor.classes", "Mine", "my.own", "1"), "group"))
                .containsEntry("my.own", "1");
    }
}
