package dev.silt.debezium;

import static dev.silt.debezium.Events.bytes;
import static dev.silt.debezium.Events.postgres;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumFormatTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int32  | io.debezium.time.Date           | 19753                       | DATE          | 2024-01-31
            int32  | io.debezium.time.Date           | -2147472692                 | DATE          | 9999-12-31
            int64  | io.debezium.time.Timestamp      | -1                          | TIMESTAMP_NTZ | 1969-12-31T23:59:59.999
            int64  | io.debezium.time.MicroTimestamp | 1706693400000001            | TIMESTAMP_NTZ | 2024-01-31T09:30:00.000001
            int64  | io.debezium.time.MicroTimestamp | -9223372036832400000        | TIMESTAMP_NTZ | 0001-01-01T00:00
            int64  | io.debezium.time.NanoTimestamp  | 1706693400000001999         | TIMESTAMP_NTZ | 2024-01-31T09:30:00.000001
            string | io.debezium.time.ZonedTimestamp | '2024-01-31T10:30:00+01:00' | TIMESTAMP     | 2024-01-31T09:30:00Z
            string | io.debezium.time.IsoDate        | '2024-01-31Z'               | DATE          | 2024-01-31
            int64  | io.debezium.time.MicroTime      | -90000250000                | STRING        | -25:00:00.25
            int32  | io.debezium.time.Time           | 34200000                    | STRING        | 09:30:00
            float  | none                            | 1.1                         | FLOAT         | 1.1
            double | none                            | 'NaN'                       | DOUBLE        | NaN
            int16  | none                            | null                        | SMALLINT      | null
            bytes  | org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2','connect.decimal.precision':'9'},'doc':' | '+y4=' | DECIMAL(9,2) | -12.34
            """)
    void aNewColumnGetsTheTypeOfItsLogicalType(String base, String name, String value, String type, String stored) {
        try (Events events = new Events(folder).fields("{'type':'int32','field':'id'}")) {
            events.send("c", postgres(1, 2), 1, null, "{'id':1}");
            events.fields("{'type':'int32','field':'id'},{'type':'" + base + "','name':'" + name + "','field':'v'}");
            events.send("c", postgres(1, 3), 2, null, "{'id':2,'v':" + value + "}");
            assertThat(events.rows()).containsExactly("1 null", "2 " + stored);
            assertThat(TypeNames.sql(events.table.snapshot().schema().get("v").getDataType()))
                    .isEqualTo(type);
        }
    }

    @Test
    void withoutASchemaTheTablesTypesDecide() {
        DeltaTable.create(
                        folder.toString(),
                        "id INT, d DATE, t TIMESTAMP, n DECIMAL(9,2), m DECIMAL(9,2), b BINARY, j VARIANT")
                .run();
        try (Events events = new Events(folder, "id").fields(null)) {
            String row =
                    "{'id':1,'d':19753,'t':'2024-01-31T09:30:00Z','n':'1.50','m':{'scale':1,'value':'Dw=='},'b':'AQ==','j':'%s','new':7}";
            events.send("c", postgres(1, 2), null, null, row.formatted("[1]"))
                    .send(null, bytes("null"))
                    .commit();
            events.send("u", postgres(1, 3), null, null, row.formatted(Events.UNAVAILABLE));
            assertThat(events.rows()).containsExactly("1 2024-01-31 2024-01-31T09:30:00Z 1.50 1.50 01 [1] 7");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'t':1706693400000", "'n':'BNI='", "'s':34200000", "'new':'BNI='", "'new':1706693400000000"})
    void aValueThatNeedsItsSchemaSaysWhatToSet(String field) {
        DeltaTable.create(folder.toString(), "id INT, t TIMESTAMP, n DECIMAL(9,2), s STRING")
                .run();
        try (Events events = new Events(folder).fields(null)) {
            assertThatThrownBy(() -> events.send("c", postgres(1, 2), 1, null, "{'id':1," + field + "}"))
                    .isInstanceOf(BadRowException.class)
                    .hasMessageContaining("value.converter.schemas.enable=true");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "{'id':1}",
                "{'op':'c','source':{}} 1",
                "{'op':'c','source':{'connector':'postgresql'},'after':{'id':1}}",
                "{'op':'x','source':{'connector':'postgresql','lsn':1}}",
                "{'op':'c','source':{'connector':'postgresql','lsn':1},'after':3}",
                "{'op':'c','source':{'connector':'postgresql','lsn':1},'after':{'id':1e999999999}}",
                "{'op':'d','source':{'connector':'postgresql','lsn':1},'before':{}}",
                "{'op':'t','source':{'connector':'mysql','pos':'x'}}",
                "{'schema':{'type':'struct'},'payload':{}}",
                "{'schema':{'type':'struct','fields':[{'type':'string','field':'op'}]},'payload':7}"
            })
    void aMalformedEventIsABadMessage(String event) {
        DeltaTable.create(folder.toString(), "id INT").run();
        try (Events events = new Events(folder, "id")) {
            assertThatThrownBy(() -> events.send(null, bytes(event)))
                    .isInstanceOf(BadRowException.class)
                    .hasMessageStartingWith("line 0");
        }
    }

    @Test
    void eventsWithoutKeysNeedThemNamed() {
        try (Events events = new Events(folder)) {
            assertThatThrownBy(() -> events.send("c", postgres(1, 2), null, null, Events.row(1, "a", "A")))
                    .isInstanceOf(InvalidCallException.class)
                    .hasMessageContaining("upsertOn");
            assertThat(events.table.exists()).isFalse();
        }
    }

    @Test
    void avroHasConnectsTypesInItsProperties() {
        Schema schema = new Schema.Parser().parse("""
                {"type":"record","name":"Envelope","fields":[
                  {"name":"before","type":["null",{"type":"record","name":"Value","fields":[
                    {"name":"id","type":{"type":"int","connect.type":"int16"}},
                    {"name":"at","type":["null",{"type":"long","connect.name":"io.debezium.time.MicroTimestamp"}]},
                    {"name":"n","type":{"type":"bytes","logicalType":"decimal","precision":5,"scale":2}},
                    {"name":"s","type":"string"}]}]},
                  {"name":"after","type":["null","Value"]},
                  {"name":"source","type":{"type":"record","name":"Source","fields":[
                    {"name":"connector","type":"string"},{"name":"lsn","type":"long"}]}},
                  {"name":"op","type":"string"}]}""");
        EventEncoding avro = new AvroEvents(json -> {
            try {
                return new GenericDatumReader<>(schema)
                        .read(null, DecoderFactory.get().jsonDecoder(schema, new String(json, StandardCharsets.UTF_8)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        String row = "{'Value':{'id':%s,'at':{'long':1},'n':'A','s':'text'}}";
        String event = "{'before':%s,'after':%s,'source':{'connector':'postgresql','lsn':%s},'op':'%s'}";
        try (Events events = new Events(folder, avro)) {
            events.send(bytes("{'id':1}"), bytes(event.formatted(null, row.formatted(1), 1, "c")));
            events.send(bytes("{'id':2}"), bytes(event.formatted(null, row.formatted(2), 2, "c")))
                    .commit();
            events.send(bytes("{'id':1}"), bytes(event.formatted(row.formatted(1), null, 3, "d")));
            assertThat(events.rows()).containsExactly("2 1970-01-01T00:00:00.000001 0.65 text");
            assertThat(TypeNames.sql(events.table.snapshot().schema())).startsWith("STRUCT<id: SMALLINT");
        }
    }
}
