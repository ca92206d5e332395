package dev.silt.jackson;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.rows.RowFormat;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Input;
import dev.silt.table.DeltaTable;
import dev.silt.text.TextInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JacksonTreesTest {
    @TempDir
    Path folder;

    enum Version {
        TWO,
        THREE;

        /** Takes single quotes for double ones. */
        Iterable<?> tree(String json) throws IOException {
            String text = json.replace('\'', '"');
            return this == TWO
                    ? new ObjectMapper().readTree(text)
                    : new tools.jackson.databind.ObjectMapper().readTree(text);
        }
    }

    private DeltaTable table(String name) {
        return DeltaTable.at(folder.resolve(name).toString());
    }

    private DeltaTable create(String ddl) {
        return DeltaTable.create(folder.resolve("created").toString(), ddl).run();
    }

    private static List<Object> rows(DeltaTable table) {
        return Rows.of(table.snapshot().scan().batches());
    }

    private static Input file(String json) {
        return TextInput.of(
                new ByteArrayInputStream(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8)), "a.json");
    }

    @ParameterizedTest
    @EnumSource
    void aVariantColumnTakesAnyTree(Version version) throws IOException {
        DeltaTable table = create("id INT, v VARIANT");
        table.append(version.tree(
                "[{'v':{'b':[1,2.5,null,{}],'a':'2024-01-31T09:30:00Z','A':null}},{'v':'{}'},{'v':null},{'id':1}]"));

        assertThat(table.snapshot()
                        .scan()
                        .maps()
                        .map(row -> row.get("v") == null ? "NULL" : row.get("v").toString()))
                .containsExactly(
                        "{\"A\":null,\"a\":\"2024-01-31T09:30:00Z\",\"b\":[1,2.5,null,{}]}", "\"{}\"", "null", "NULL");
    }

    record Payload(JsonNode v) {}

    @Test
    void aRecordsTreeIsStoredInAVariantColumn() throws IOException {
        DeltaTable table = create("v VARIANT");
        table.append(List.of(new Payload(new ObjectMapper().readTree("{\"a\": [1]}"))));

        assertThat(table.snapshot().scan().where("v:a[0]::INT = 1").count()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void treesMakeTheTableThatTheirTextMakes(Version version) throws IOException {
        String json = """
                [{'n':1,'x':1,'day':'2024-01-31','at':'2024-01-31','mixed':1,'either':{'a':1},'late':'2024-01-31',
                  'fine':'2024-01-31T09:30:00.123456789Z','in':{'list':[{'a':true}]},'code':'007'},
                 {'n':4000000000,'x':0.5,'at':'2024-01-31T09:30:00+01:00','mixed':'one','either':[2],'late':'soon',
                  'in':{'list':[{'b':'é'},null]}},
                 {'at':'2024-02-01','mixed':2}]""";
        table("trees").append(version.tree(json));
        table("text").append(file(json));

        assertThat(table("trees").snapshot().schema())
                .isEqualTo(table("text").snapshot().schema());
        assertThat(rows(table("trees"))).hasSize(3).isEqualTo(rows(table("text")));
    }

    @ParameterizedTest
    @EnumSource
    void valuesAreReadAsTheTypesOfTheTable(Version version) throws IOException {
        DeltaTable table = create(
                "event_id INT, f FLOAT, d DECIMAL(6,2), local TIMESTAMP_NTZ, raw STRING, b BINARY, m MAP<INT, DATE>");
        table.append(version.tree(
                "{'eventId':'7','f':0.1,'d':19.99,'local':'2024-01-31 09:30:00','raw':{'a':[1]},'b':'AQI=',"
                        + "'m':{'5':'1970-01-01'},'unknown':null}"));

        assertThat(rows(table))
                .containsExactly(Map.of(
                        "event_id",
                        7,
                        "f",
                        0.1f,
                        "d",
                        new BigDecimal("19.99"),
                        "local",
                        LocalDateTime.of(2024, 1, 31, 9, 30),
                        "raw",
                        "{\"a\":[1]}",
                        "b",
                        "0x0102",
                        "m",
                        Map.of(5, LocalDate.EPOCH)));
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatDoesNotFitIsNamedByRowAndColumn(Version version) {
        DeltaTable table = create("n INT, f FLOAT, d DECIMAL(6,2), at TIMESTAMP, s STRUCT<a: INT>");
        for (String bad : List.of(
                "'n':1.5",
                "'n':'x'",
                "'n':[1]",
                "'f':1e300",
                "'d':0.001",
                "'d':'1e-999999999'",
                "'at':'noon'",
                "'at':5",
                "'s':1")) {
            assertThatThrownBy(() -> table.append(version.tree("[{}, {" + bad + "}]")), bad)
                    .isInstanceOf(BadRowException.class)
                    .hasMessageStartingWith("row 2, column \"" + bad.split("'", -1)[1] + "\"");
        }
        assertThatThrownBy(() -> table.append(version.tree("[{}, 1]"))).hasMessageStartingWith("row 2");
        assertThatThrownBy(() -> table.append(version.tree("[{}, null]"))).hasMessageStartingWith("row 2");
        assertThatThrownBy(() -> table.append(version.tree("7"))).hasMessageStartingWith("row 1");
        assertThat(rows(table)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anObjectOfObjectsIsOneRow(Version version) throws IOException {
        table("t").append(version.tree("{'a':{'x':1},'b':{'x':2}}"));
        assertThat(rows(table("t"))).containsExactly(Map.of("a", Map.of("x", 1L), "b", Map.of("x", 2L)));
    }

    @Test
    void aTreeInsideARecordIsTextUnlessTheTableHasAStruct() {
        record Event(long id, JsonNode payload) {}
        List<Event> events =
                List.of(new Event(1, JsonNodeFactory.instance.objectNode().putPOJO("n", 2)));
        DeltaTable structs = create("id BIGINT, payload STRUCT<n: INT>");
        structs.append(events);
        table("text").append(events);

        assertThat(rows(structs)).containsExactly(Map.of("id", 1L, "payload", Map.of("n", 2)));
        assertThat(rows(table("text"))).containsExactly(Map.of("id", 1L, "payload", "{\"n\":2}"));
    }

    @ParameterizedTest
    @EnumSource
    void eachVersionWorksWithoutTheOther(Version version) throws Exception {
        String other = version == Version.TWO ? "tools.jackson." : "com.fasterxml.jackson.databind.";
        ClassLoader hiding = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith(other) || name.startsWith("dev.silt.jackson.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        URL connector =
                JacksonFormat.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {connector}, hiding)) {
            RowFormat format = (RowFormat) loader.loadClass(JacksonFormat.class.getName())
                    .getConstructor()
                    .newInstance();
            assertThat(format.handles(getClass())).isFalse();
            assertThat(format.plain(format.copy(version.tree("7")), null)).isEqualTo(7L);
        }
    }
}
