package dev.silt.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.testing.Rows;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.Appender;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AvroRecordsTest {
    private static final Instant NOON = Instant.parse("2024-05-01T12:00:00.123Z");

    @TempDir
    Path folder;

    /** Takes a name and a type for each field, with single quotes for double ones. */
    static Schema schema(String... fields) {
        List<String> all = new ArrayList<>();
        for (int i = 0; i < fields.length; i += 2) {
            all.add("{'name':'" + fields[i] + "','type':" + fields[i + 1] + "}");
        }
        return new Schema.Parser().parse(("{'type':'record','name':'R','fields':" + all + "}").replace('\'', '"'));
    }

    static GenericRecord record(Schema schema, Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }

    static List<Map<String, Object>> rows(DeltaTable table) {
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            return rows.toList();
        }
    }

    private static String logical(String type, String logicalType) {
        return "{'type':'" + type + "','logicalType':'" + logicalType + "'}";
    }

    private DeltaTable table() {
        return DeltaTable.at(folder.toString());
    }

    static Stream<Arguments> values() {
        Function<Object, Function<Schema, Object>> is = value -> schema -> value;
        Function<byte[], Function<Schema, Object>> fixed = bytes -> schema -> new GenericData.Fixed(schema, bytes);
        LocalDateTime local = LocalDateTime.ofInstant(NOON, ZoneOffset.UTC);
        long millis = NOON.toEpochMilli();
        BigDecimal price = new BigDecimal("-1.28");
        String decimal = "'logicalType':'decimal','precision':4,'scale':2}";
        Map<String, Object> dateMember = new HashMap<>(Map.of("member1", LocalDate.EPOCH));
        dateMember.put("member0", null);
        return Stream.of(
                Arguments.of("'string'", is.apply(new Utf8("é😀")), "STRING", "é😀"),
                Arguments.of("'bytes'", is.apply(ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 2)), "BINARY", "0x0203"),
                Arguments.of("{'type':'fixed','name':'F','size':1}", fixed.apply(new byte[] {7}), "BINARY", "0x07"),
                Arguments.of(
                        "{'type':'enum','name':'E','symbols':['A']}",
                        (Function<Schema, Object>) schema -> new GenericData.EnumSymbol(schema, "A"),
                        "STRING",
                        "A"),
                Arguments.of(logical("int", "date"), is.apply(-1), "DATE", LocalDate.of(1969, 12, 31)),
                Arguments.of(logical("int", "date"), is.apply(LocalDate.EPOCH), "DATE", LocalDate.EPOCH),
                Arguments.of(logical("int", "time-millis"), is.apply(34_200_000), "STRING", "09:30:00"),
                Arguments.of(logical("long", "time-micros"), is.apply(1L), "STRING", "00:00:00.000001"),
                Arguments.of(logical("long", "timestamp-millis"), is.apply(millis), "TIMESTAMP", NOON),
                Arguments.of(logical("long", "timestamp-millis"), is.apply(NOON), "TIMESTAMP", NOON),
                Arguments.of(logical("long", "timestamp-micros"), is.apply(millis * 1000), "TIMESTAMP", NOON),
                Arguments.of(
                        logical("long", "timestamp-nanos"), is.apply(-1L), "TIMESTAMP", Instant.EPOCH.minusNanos(1000)),
                Arguments.of(logical("long", "local-timestamp-millis"), is.apply(millis), "TIMESTAMP_NTZ", local),
                Arguments.of(
                        logical("long", "local-timestamp-nanos"), is.apply(millis * 1_000_000), "TIMESTAMP_NTZ", local),
                Arguments.of(logical("long", "date"), is.apply(3L), "BIGINT", 3L),
                Arguments.of(logical("string", "uuid"), is.apply(new UUID(1, 2)), "STRING", new UUID(1, 2).toString()),
                Arguments.of(
                        "{'type':'fixed','name':'F','size':16,'logicalType':'uuid'}",
                        fixed.apply(
                                ByteBuffer.allocate(16).putLong(1).putLong(2).array()),
                        "STRING",
                        new UUID(1, 2).toString()),
                Arguments.of(
                        "{'type':'bytes'," + decimal,
                        is.apply(ByteBuffer.wrap(new byte[] {-128})),
                        "DECIMAL(4,2)",
                        price),
                Arguments.of("{'type':'bytes'," + decimal, is.apply(price), "DECIMAL(4,2)", price),
                Arguments.of(
                        "{'type':'fixed','name':'F','size':2," + decimal,
                        fixed.apply(new byte[] {-1, -128}),
                        "DECIMAL(4,2)",
                        price),
                Arguments.of(
                        logical("bytes", "big-decimal"),
                        is.apply(new Conversions.BigDecimalConversion().toBytes(price, null, null)),
                        "DECIMAL(38,18)",
                        price.setScale(18)),
                Arguments.of(
                        "{'type':'fixed','name':'F','size':12,'logicalType':'duration'}",
                        fixed.apply(new byte[] {1, 0, 0, 0, 2, 0, 0, 0, -1, -1, -1, -1}),
                        "STRUCT<months: BIGINT, days: BIGINT, milliseconds: BIGINT>",
                        Map.of("months", 1L, "days", 2L, "milliseconds", 0xFFFFFFFFL)),
                Arguments.of(
                        "{'type':'array','items':['null'," + logical("long", "timestamp-millis") + "]}",
                        is.apply(Arrays.asList(millis, null)),
                        "ARRAY<TIMESTAMP>",
                        Arrays.asList(NOON, null)),
                Arguments.of(
                        "{'type':'map','values':" + logical("int", "date") + "}",
                        is.apply(Map.of(new Utf8("k"), 0)),
                        "MAP<STRING, DATE>",
                        Map.of("k", LocalDate.EPOCH)),
                Arguments.of("['int','null','long']", is.apply(1), "BIGINT", 1L),
                Arguments.of("['float','double']", is.apply(0.5f), "DOUBLE", 0.5),
                Arguments.of(
                        "['null','string'," + logical("int", "date") + "]",
                        is.apply(0),
                        "STRUCT<member0: STRING, member1: DATE>",
                        dateMember),
                Arguments.of(
                        "{'type':'record','name':'E','fields':[]}",
                        (Function<Schema, Object>) GenericData.Record::new,
                        "BOOLEAN",
                        true));
    }

    @ParameterizedTest
    @MethodSource("values")
    void eachTypeHasItsColumn(String avroType, Function<Schema, Object> value, String type, Object expected) {
        Schema schema = schema("v", avroType);
        GenericRecord record = record(schema, value.apply(schema.getField("v").schema()));
        table().append(List.of(record, new AvroFormat().copy(record)));

        assertThat(TypeNames.sql(table().snapshot().schema().at(0).getDataType()))
                .isEqualTo(type);
        assertThat(rows(table()))
                .extracting(row -> Rows.comparable(row.get("v")))
                .containsExactly(expected, expected);
    }

    @Test
    void versionsOfASchemaGoIntoOneWrite() {
        Schema first = schema("id", "'int'", "old", "'string'");
        Schema second = schema("note", "['null','double']", "id", "'long'");
        table().append(List.of(
                record(first, 1, "a"), record(second, null, 1L << 40), Map.of("id", 3), record(first, 4, "d")));

        assertThat(TypeNames.sql(table().snapshot().schema()))
                .isEqualTo("STRUCT<id: BIGINT, old: STRING, note: DOUBLE>");
        assertThat(rows(table()))
                .extracting(row -> row.get("id") + " " + row.get("old"))
                .containsExactly("1 a", "1099511627776 null", "3 null", "4 d");
        assertThatThrownBy(() -> DeltaTable.at(folder + "-other")
                        .append(List.of(record(first, 1, "a"), record(schema("id", "'string'"), "x"))))
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith("row 2, column \"id\": it is a STRING here, but an INT in earlier rows");
    }

    @Test
    void aStreamMayMoveOnToColumnsThatTheTableHas() {
        DeltaTable table = DeltaTable.create(folder.toString(), "device_id BIGINT, note STRING")
                .run();
        Schema first = schema("deviceId", "'int'");
        Schema second = schema("deviceId", "'long'", "note", "'string'");
        table.append(
                IntStream.range(0, 6000).mapToObj(i -> i < 5000 ? record(first, i) : record(second, (long) i, "n")));

        assertThat(table.snapshot()
                        .scan()
                        .where("note = 'n' AND device_id >= 5000")
                        .count())
                .isEqualTo(1000);
        assertThat(table.snapshot().scan().count()).isEqualTo(6000);
    }

    @Test
    void recordsGoIntoAMergeAndAnAppender() {
        Schema schema = schema("id", "'long'", "note", "'string'");
        DeltaTable table = DeltaTable.create(folder.toString(), AvroSchemas.toDelta(schema))
                .run();
        try (Appender appender = table.appender().open()) {
            var unused = appender.append(List.of(record(schema, 1L, "a"), record(schema, 2L, "b")));
        }
        table.merge(List.of(record(schema, 2L, new Utf8("c"))))
                .on("id")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();

        assertThat(rows(table)).extracting(row -> row.get("note")).containsExactlyInAnyOrder("a", "c");
    }

    /** What Avro's compiler generates, as far as Silt sees it. */
    public static final class Generated extends SpecificRecordBase {
        public static final Schema SCHEMA$ = Schema.createRecord(
                "Generated",
                null,
                Generated.class.getPackageName(),
                false,
                List.of(new Schema.Field(
                        "at", LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG)))));
        private Object at = NOON;

        @Override
        public Schema getSchema() {
            return SCHEMA$;
        }

        @Override
        public Object get(int field) {
            return at;
        }

        @Override
        public void put(int field, Object value) {
            at = value;
        }
    }

    @Test
    void aGeneratedClassHasASchemaAndMayLieInsideARecord() {
        record Envelope(String key, Generated value) {}
        DeltaTable table = DeltaTable.create(folder.toString(), Envelope.class).run();
        table.append(List.of(new Envelope("k", new Generated())));
        table.append(List.of(Map.of("key", "k", "value", new Generated())));

        assertThat(rows(table)).hasSize(2).containsOnly(Map.of("key", "k", "value", Map.of("at", NOON)));
    }

    @Test
    void aBadValueIsNamedByRowAndColumn() {
        Schema schema = schema("text", "'string'", "at", logical("long", "timestamp-millis"));
        GenericRecord good = record(schema, new Utf8("a"), 0L);
        assertThatThrownBy(() -> table().append(List.of(good, record(schema, new Utf8(new byte[] {-1}), 0L))))
                .hasMessageStartingWith("row 2, column \"text\"")
                .hasMessageContaining("not valid UTF-8");
        assertThatThrownBy(() -> table().append(List.of(good, record(schema, "a", Long.MAX_VALUE))))
                .hasMessageStartingWith("row 2, column \"at\"")
                .hasMessageContaining("does not fit");
        assertThat(table().exists()).isFalse();
    }

    @Test
    void aRefilledRecordIsRefused() {
        GenericRecord reused = record(schema("id", "'int'"));
        assertThatThrownBy(() -> table().append(IntStream.range(0, 3).mapToObj(i -> {
                    reused.put(0, i);
                    return reused;
                })))
                .isInstanceOf(InvalidCallException.class)
                .hasMessageContaining("give a new object for each");
    }

    @Test
    void aSchemaThatContainsItselfIsRefused() {
        assertThatThrownBy(() -> table().append(List.of(record(schema("next", "['null','R']")))))
                .hasMessageContaining("The Avro record R contains itself");
    }
}
