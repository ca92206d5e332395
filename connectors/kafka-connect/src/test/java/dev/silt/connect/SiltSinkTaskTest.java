package dev.silt.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.DeltaTable;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiltSinkTaskTest {
    private static final Schema ORDER = SchemaBuilder.struct()
            .field("id", Schema.INT32_SCHEMA)
            .field("shop", SchemaBuilder.string().optional().defaultValue("default"))
            .build();

    @TempDir
    Path folder;

    private final List<SinkRecord> log = new ArrayList<>();

    @Test
    void structsCreateAndEvolveTheTableWithConnectsTypes() {
        Schema place = SchemaBuilder.struct().field("x", Schema.FLOAT32_SCHEMA).build();
        Schema wider = SchemaBuilder.struct()
                .field("id", Schema.INT32_SCHEMA)
                .field("total", Decimal.schema(2))
                .field("at", Timestamp.SCHEMA)
                .field("places", SchemaBuilder.array(place))
                .field("counts", SchemaBuilder.map(Schema.INT8_SCHEMA, Schema.STRING_SCHEMA))
                .build();
        add(null, order(1, null));
        try (Worker worker = worker("silt.new.fields=add", "silt.metadata.columns=offset=n")) {
            worker.poll();
            add(
                    null,
                    new Struct(wider)
                            .put("id", 2)
                            .put("total", new BigDecimal("1.50"))
                            .put("at", Timestamp.toLogical(Timestamp.SCHEMA, 1))
                            .put("places", List.of(new Struct(place).put("x", 0.5f)))
                            .put("counts", Map.of((byte) 1, "one")));
            assertThat(worker.poll().commit()).isEqualTo(2);
        }
        assertThat(rows("t"))
                .containsExactly(
                        "[1, null, 0, null, null, null, null]",
                        "[2, null, 1, 1.50, 1970-01-01T00:00:00.001Z, [{x=0.5}], {1=one}]");
    }

    @Test
    void anUpsertTakesStructsMapsAndTextAndDeletesTheKeysOfTombstones() {
        add(1, order(1, "a"));
        add(2, Map.of("id", 2, "shop", "b"));
        add(3, "{\"id\":3,\"shop\":\"c\"}");
        add("3", null);
        add(1, order(1, "d"));
        add(4, order(4, "e"));
        add("4", null);
        try (Worker worker = worker("silt.upsert.on=id")) {
            worker.poll().commit();
            assertThat(rows("t")).containsExactly("[1, d]", "[2, b]");
            add(order(2, null), null);
            worker.poll();
        }
        assertThat(rows("t")).containsExactly("[1, d]");
    }

    @Test
    void aZombieIsRefusedAndGoesBackToTheTablesOffset() {
        add(null, order(1, "a"));
        try (Worker zombie = worker().poll();
                Worker owner = worker()) {
            add(null, order(2, "a"));
            assertThat(owner.poll().commit()).isEqualTo(2);
            assertThat(zombie.commit()).isEqualTo(-1);
            add(null, order(3, "a"));
            assertThat(zombie.poll().commit()).isEqualTo(-1);
            assertThat(zombie.poll().commit()).isEqualTo(3);
        }
        assertThat(rows("t")).containsExactly("[1, a]", "[2, a]", "[3, a]");
    }

    @Test
    void eachRoutedTableSkipsWhatItHasAndNoValueLeavesTheFolder() {
        String[] settings = {
            "silt.table=" + folder + "/{topic}_{field}", "silt.route.field=shop", "errors.tolerance=all"
        };
        add(null, order(1, "a"));
        add(null, order(2, "b"));
        try (Worker zombie = worker(settings).poll();
                Worker owner = worker(settings)) {
            add(null, order(3, "a"));
            add(null, order(4, "../up"));
            zombie.commit();
            owner.poll();
            add(null, order(5, "b"));
            zombie.poll().commit();
            assertThat(owner.poll().commit()).isEqualTo(-1);
            assertThat(owner.poll().poll().commit()).isEqualTo(5);
            assertThat(owner.deadLetters)
                    .first()
                    .asString()
                    .contains("orders partition 0 offset 3", "cannot name a table");
        }
        assertThat(rows("orders_a")).containsExactly("[1, a]", "[3, a]");
        assertThat(rows("orders_b")).containsExactly("[2, b]", "[5, b]");
        assertThat(folder.toFile().list()).hasSize(2);
    }

    @Test
    void aTopicThatIsMadeAnewIsReadFromItsStart() {
        add(null, order(1, "old"));
        try (Worker worker = worker().poll()) {
            log.clear();
            add(null, order(1, "new"));
            add(null, order(2, "new"));
            worker.topicId = "second";
            assertThat(worker.poll().commit()).isEqualTo(-1);
            worker.poll();
        }
        assertThat(rows("t")).containsExactly("[1, new]", "[1, old]", "[2, new]");
    }

    @Test
    void aPartitionThatEndsBeforeItsStoredOffsetFailsTheTask() {
        add(null, order(1, "a"));
        try (Worker worker = worker().poll()) {
            worker.position = 0;
            assertThatThrownBy(worker::poll)
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("truncated");
        }
    }

    @Test
    void aBadRecordFailsTheTaskUntilThereIsADeadLetterQueue() {
        add(null, "{\"id\":1}");
        add(null, "{\"id\":2,\"other\":1}");
        add(null, "{\"id\":3}");
        try (Worker worker = worker("silt.create.schema=id INT", "silt.create.partition.by=odd=id % 2")) {
            assertThatThrownBy(worker::poll)
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContainingAll("offset 1", "silt.new.fields=add", "errors.deadletterqueue.topic.name");
            assertThat(worker.commit()).isEqualTo(-1);
        }
        try (Worker worker = worker("errors.tolerance=all")) {
            assertThat(worker.poll().commit()).isEqualTo(3);
            assertThat(worker.deadLetters).hasSize(1);
        }
        assertThat(rows("t")).containsExactly("[1, 1]", "[3, 1]");
    }

    @Test
    void debeziumsEventsNeedNoSchema() {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", "false"), false);
            for (int lsn = 1; lsn <= 2; lsn++) {
                String event =
                        "{\"op\":\"u\",\"after\":{\"id\":1,\"n\":%1$s},\"source\":{\"connector\":\"postgresql\",\"lsn\":%1$s}}";
                add(
                        Map.of("id", 1),
                        converter
                                .toConnectData("orders", event.formatted(lsn).getBytes(StandardCharsets.UTF_8))
                                .value());
            }
        }
        worker("silt.format=debezium").poll().close();
        assertThat(rows("t")).singleElement().asString().contains("1, ", "2, ");
    }

    @Test
    void validationNamesEachSettingThatIsWrongOrWouldBeIgnored() {
        assertThat(refused("silt.table=t")).isEmpty();
        assertThat(refused("silt.format=avro", "silt.create.schema=id", "silt.delete.when=a ="))
                .containsOnly("silt.table", "silt.format", "silt.create.schema", "silt.delete.when");
        assertThat(refused("silt.table={field}", "silt.sequence.by=n", "silt.tabel=t", "silt.metadata.columns=size"))
                .containsOnly("silt.route.field", "silt.sequence.by", "silt.tabel", "silt.metadata.columns");
    }

    private static List<String> refused(String... settings) {
        return new SiltSinkConnector()
                .validate(Worker.settings(settings)).configValues().stream()
                        .filter(value -> !value.errorMessages().isEmpty())
                        .map(value -> value.name())
                        .toList();
    }

    private Worker worker(String... settings) {
        return new Worker(
                log,
                Stream.concat(Stream.of("silt.table=" + folder + "/t"), Stream.of(settings))
                        .toArray(String[]::new));
    }

    private void add(Object key, Object value) {
        log.add(new SinkRecord("orders", 0, null, key, null, value, log.size()));
    }

    private static Struct order(int id, String shop) {
        return new Struct(ORDER).put("id", id).put("shop", shop);
    }

    private List<String> rows(String table) {
        try (Stream<Map<String, Object>> rows = DeltaTable.open(
                        folder.resolve(table).toString())
                .snapshot()
                .scan()
                .maps()) {
            return rows.map(row -> row.values().toString()).sorted().toList();
        }
    }
}
