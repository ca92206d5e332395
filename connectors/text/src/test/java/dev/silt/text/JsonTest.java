package dev.silt.text;

import static dev.silt.text.Texts.input;
import static dev.silt.text.Texts.json;
import static dev.silt.text.Texts.read;
import static dev.silt.text.Texts.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':1,'b':{'c':[1,2.5]}}\n{'A':2,'d':'x'}\n",
                "\uFEFF{'a':1,'b':{'c':[1,2.5]}}\r\n\r\n{'d':'x','a':2,'b':null}",
                "[\n {'a':1,\n  'b':{'c':[1,2.5]}},\n {'a':2,'d':'x'}\n]\n",
                "{\n 'a':1,\n 'b':{'c':[1,2.5]}\n}{'a':2,'d':'x'}"
            })
    void linesArraysAndPrettyPrintingGiveOneTable(String text) {
        assertThat(json(text))
                .isEqualTo(table(
                        "a: BIGINT, b: STRUCT<c: ARRAY<DOUBLE>>, d: STRING",
                        "[1, {c=[1.0, 2.5]}, null]",
                        "[2, null, x]"));
    }

    @Test
    void aKeyThatIsOnlyNullHasNoTypeUntilALateRowGivesItOne() {
        String rows = "{\"id\":1,\"late\":null,\"never\":null,\"empty\":\"\"}\n".repeat(20_000) + "{\"late\":\"text\"}";
        TextInput input = TextInput.of(new ByteArrayInputStream(rows.getBytes(StandardCharsets.UTF_8)), "a.json");
        try (Resources resources = Resources.defaults()) {
            StructType schema = input.read(null, resources, source -> {
                assertThat(Rows.of(source)).hasSize(20_001);
                return source.schema();
            });
            assertThat(schema.fields())
                    .filteredOn(InputSchemas::isUntyped)
                    .extracting(StructField::getName)
                    .containsExactly("never");
        }
    }

    @Test
    void whatHasNoOneTypeIsKeptAsText() {
        assertThat(
                        json(
                                "{'none':null,'empty':{},'list':[],'mixed':{'k':1.50},'digits':'12'}\n{'mixed':7}\n{'mixed':[true]}"))
                .isEqualTo(table(
                        "none: STRING, empty: STRING, list: ARRAY<STRING>, mixed: STRING, digits: STRING",
                        "[null, {}, [], {\"k\":1.50}, 12]",
                        "[null, null, null, 7, null]",
                        "[null, null, null, [true], null]"));
    }

    @Test
    void anObjectKeyedByDataIsKeptAsText() {
        String text = IntStream.range(0, 600)
                .mapToObj(i -> "{'m':{'k" + i + "':1}}\n")
                .collect(Collectors.joining());
        Texts.Table table = json(text);
        assertThat(table.schema()).isEqualTo("m: STRING");
        assertThat(table.rows()).hasSize(600).endsWith("[{\"k599\":1}]");
    }

    @Test
    void theTableDecidesMapsAndNestedNamesAndNewFieldsAreInferred() {
        StructType target = new StructType()
                .add("m", new MapType(IntegerType.INTEGER, DateType.DATE, true))
                .add("s", new StructType().add("X", FloatType.FLOAT).add("y", LongType.LONG));
        assertThat(read(input("a.json", "{\"m\":{\"1\":\"2024-01-31\"},\"s\":{\"z\":true,\"x\":\"1.5\"}}"), target))
                .isEqualTo(table(
                        "m: MAP<INT, DATE>, s: STRUCT<X: FLOAT, z: BOOLEAN>", "[{1=2024-01-31}, {X=1.5, z=true}]"));
    }

    @Test
    void aBadElementIsTracedToItsLine() {
        StructType target = new StructType().add("a", new ArrayType(new StructType().add("n", LongType.LONG), true));
        assertThatThrownBy(() ->
                        read(input("a.json", "{\"a\":[{},{}]}\n{}\n{\"a\":[{\"n\":\"x\"}]}\n{\"a\":[{}]}"), target))
                .hasMessage("a.json line 3, column \"a.n\": \"x\" is not a BIGINT.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':1}~{'a':2~{'a':3} | a.json line 2: the JSON is broken at line 3: unexpected character ('{')
            {'a':1}~{'a':'x | a.json line 2: the JSON is broken: unexpected end-of-input
            {'a':1}~oops | a.json line 2: the JSON is broken: unrecognized token 'oops'
            [{'a':1},~{'a':2} | a.json line 2: the JSON is broken: unexpected end-of-input
            {'a':1}~5 | a.json line 2: a row must be a JSON object, not "5".
            [[1]] | a.json line 1: a row must be a JSON object
            {'a':{'b':1,'b':2}} | a.json line 1, column "a.b": the object has this key twice
            {'a':'\\ud800'} | a.json line 1, column "a":
            {'':1} | a.json line 1: an empty key cannot name a column.
            """)
    void badInputNamesItsPlaceAndCause(String text, String message) {
        assertThatThrownBy(() -> json(text.replace('~', '\n')))
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void inputPastTheLimitsIsRefused() {
        assertThatThrownBy(() -> json("{'a':" + "[".repeat(100_000))).hasMessageContaining("more than 60 levels deep");
        String wide = IntStream.rangeClosed(0, Limits.COLUMNS)
                .mapToObj(i -> "'c" + i + "':1")
                .collect(Collectors.joining(",", "{", "}"));
        assertThatThrownBy(() -> json(wide)).hasMessageContaining("more than 10000 columns");
    }
}
