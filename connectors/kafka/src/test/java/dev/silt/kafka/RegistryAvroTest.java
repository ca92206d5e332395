package dev.silt.kafka;

import static dev.silt.kafka.Feeding.FEED;
import static dev.silt.kafka.Feeding.avro;
import static dev.silt.kafka.Feeding.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.StorageException;
import dev.silt.services.RegistryStub;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Avro with a schema registry, which is a stub written from the documentation of its API. */
class RegistryAvroTest {
    private static final Schema FIRST = SchemaBuilder.record("Order")
            .fields()
            .requiredLong("id")
            .requiredString("item")
            .endRecord();
    private static final Schema SECOND = new Schema.Parser().parse("""
            {"type": "record", "name": "Order", "fields": [{"name": "id", "type": "long"}, {"name": "item", "type": "string"},
              {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}""");

    private RegistryStub stub;
    private SchemaRegistry registry;
    private DeltaTable table;
    private final MessageOptions options = new MessageOptions();

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        table = DeltaTable.at(folder.toString());
        stub = new RegistryStub();
        stub.add(1, FIRST.toString());
        stub.add(2, SECOND.toString());
        registry = SchemaRegistry.at(stub.url() + "/");
    }

    @AfterEach
    void stop() {
        stub.close();
    }

    private List<String> append(byte[]... values) {
        return Feeding.run(
                table.appender(),
                RecordFormat.avro(registry),
                options,
                Stream.of(values).map(value -> new Message(0, null, value)).toArray(Message[]::new));
    }

    @Test
    void eachMessageIsReadWithItsOwnSchemaWhichIsFetchedOnce() {
        append(avro(1, FIRST, 1L, "a"), avro(1, FIRST, 2L, "b"));
        assertThat(stub.requests).containsExactly("/schemas/ids/1");
        assertThat(append(avro(2, SECOND, 3L, "c", 1000L)))
                .singleElement()
                .asString()
                .contains("\"at\"");
        options.newFields(NewFields.IGNORE);
        append(avro(2, SECOND, 4L, "d", 1000L));
        options.newFields(NewFields.ADD);
        append(avro(1, FIRST, 5L, "e"), avro(2, SECOND, 6L, "f", 1000L));

        assertThat(Tables.rows(table))
                .containsExactly(
                        "{id=1, item=a, at=null}",
                        "{id=2, item=b, at=null}",
                        "{id=4, item=d, at=null}",
                        "{id=5, item=e, at=null}",
                        "{id=6, item=f, at=1970-01-01T00:00:01Z}");
    }

    @Test
    void aSchemaMayReferToOthers() {
        Schema outer = SchemaBuilder.record("Outer")
                .fields()
                .name("order")
                .type(FIRST)
                .noDefault()
                .endRecord();
        stub.add("shop/order value", 3, FIRST.toString());
        stub.add(
                7,
                "{\"type\":\"record\",\"name\":\"Outer\",\"fields\":[{\"name\":\"order\",\"type\":\"Order\"}]}",
                "\"references\":[{\"name\":\"Order\",\"subject\":\"shop/order value\",\"version\":3}]");

        append(avro(7, outer, new RegistryAvro(registry).read(avro(1, FIRST, 1L, "a"))));
        assertThat(Tables.rows(table)).containsExactly("{order={id=1, item=a}}");
    }

    @Test
    void whatIsNotAvroOfAKnownSchemaIsABadMessage() {
        stub.add(3, "syntax = \"proto3\";", "\"schemaType\":\"PROTOBUF\"");
        stub.add(4, "\"long\"");
        stub.add(
                5,
                "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"a\",\"type\":{\"type\":\"array\",\"items\":\"long\"}}]}");
        byte[] good = avro(1, FIRST, 1L, "abc");
        byte[] twoGigabytes = {(byte) 0xE0, -1, -1, -1, 0x0F};

        List<String> reasons = append(
                good,
                "{\"id\":1}".getBytes(UTF_8),
                avro(9, FIRST, 1L, "a"),
                avro(3, FIRST, 1L, "a"),
                avro(4, Schema.create(Schema.Type.LONG), 1L),
                Arrays.copyOf(good, good.length - 1),
                Arrays.copyOf(good, good.length + 1),
                RegistryStub.framed(1, new byte[] {2, (byte) 0xE0, -1, -1, -1, 0x0F}),
                RegistryStub.framed(5, twoGigabytes));

        List<String> expected = List.of(
                "zero byte",
                "has no schema with the id 9",
                "PROTOBUF",
                "not a record",
                "not Avro",
                "more bytes",
                "not Avro",
                "not Avro");
        assertThat(reasons)
                .zipSatisfy(expected, (reason, words) -> assertThat(reason).contains(words));
        assertThat(Tables.rows(table)).containsExactly("{id=1, item=abc}");
        assertThat(stub.requests).doesNotHaveDuplicates();
    }

    @Test
    void aTombstonesKeyIsARecordASingleValueOrText() {
        Schema key = SchemaBuilder.record("Key").fields().requiredLong("id").endRecord();
        stub.add(10, key.toString());
        stub.add(11, "\"long\"");
        Stream<Message> rows = Stream.of(1L, 2L, 3L, 4L).map(id -> new Message(0, null, avro(1, FIRST, id, "a")));
        Stream<Message> tombstones = Stream.of(
                        avro(10, key, 1L), avro(11, Schema.create(Schema.Type.LONG), 2L), "3".getBytes(UTF_8))
                .map(bytes -> new Message(0, bytes, null));

        assertThat(Feeding.run(
                        table.appender().upsertOn("id"),
                        RecordFormat.avro(registry),
                        options,
                        Stream.concat(rows, tombstones).toArray(Message[]::new)))
                .isEmpty();
        assertThat(Tables.rows(table)).containsExactly("{id=4, item=a}");
    }

    @Test
    void basicAuthenticationComesFromTheCallOrTheUrlAndIsNeverShown() {
        stub.requireLogin("me", "s:e/cret");
        byte[] message = avro(1, FIRST, 1L, "a");
        registry = SchemaRegistry.at(stub.url().replace("//", "//me:wrong@"));
        assertThatThrownBy(() -> append(message))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("401")
                .hasMessageNotContaining("wrong");

        registry = registry.basicAuth("me", "s:e/cret");
        append(message);
        registry = SchemaRegistry.at(stub.url().replace("//", "//me:s%3Ae%2Fcret@"));
        append(message);
        assertThat(Tables.rows(table)).hasSize(2);
    }

    @Test
    void anOutageIsWaitedOutAndNeitherItNorAWrongUrlBlamesTheMessage() {
        byte[] message = avro(1, FIRST, 1L, "a");
        stub.failures.addAll(List.of(503, 429));
        assertThat(append(message)).isEmpty();

        registry = SchemaRegistry.at(stub.url() + "/elsewhere");
        assertThatThrownBy(() -> append(message))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("Check its URL");
        stub.failures.add(500);
        registry = SchemaRegistry.at(stub.url()).retryFor(Duration.ZERO);
        assertThatThrownBy(() -> append(message))
                .isInstanceOfSatisfying(
                        StorageException.class, e -> assertThat(e.isRetryable()).isTrue());
        assertThat(table.snapshot().applicationVersion(FEED.source())).hasValue(1);
    }
}
