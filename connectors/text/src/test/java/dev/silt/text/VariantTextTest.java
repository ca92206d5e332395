package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariantTextTest {
    private static final StructType SCHEMA =
            new StructType().add("id", LongType.LONG).add("v", VariantType.VARIANT);
    private static final List<String> SCALARS =
            List.of(("null true false 0 -0 -0.0 127 128 -128 -129 32767 32768 2147483648"
                            + " -9223372036854775808 9223372036854775808 999999999999999999 0.999999999 0.0000000001 999999999.9"
                            + " 99999999.9 1.50 0.000000000000000001 0.0000000000000000001 1e3 -1.5E-7 0.1234567890123456789"
                            + " 123456789012345678901234567890123456789 \"\" \"é😀\" \"\\u00e9\\n\\\"\\ud83d\\ude00\"")
                    .split(" "));
    private static final List<String> KEYS =
            List.of("", "a", "A", "ab", "a\\u0000", "é", "\\u00e8", "😀", "\uff5e", "long key 1", "long key 2");

    private static List<Object> read(String name, String text) {
        try (Resources resources = Resources.defaults()) {
            return Texts.input(name, text).read(SCHEMA, resources, source -> {
                List<Object> variants = new ArrayList<>();
                for (Batch batch = source.next(); batch != null; batch = source.next()) {
                    variants.addAll(Rows.of(batch.column("v")));
                }
                return variants;
            });
        }
    }

    @Test
    void theSplitterGivesTheSameVariantsAsTheLibrary() {
        Random random = new Random(1);
        List<String> values = new ArrayList<>(SCALARS);
        for (int i = 0; i < 400; i++) {
            values.add(json(random, 0));
        }
        values.add(IntStream.range(0, 66_000)
                .mapToObj(i -> "\"k" + i + "\":\"" + "x" + "\"")
                .collect(Collectors.joining(",", "{", "}")));
        for (String json : values) {
            Chunk chunk = new Chunk();
            byte[] text = json.getBytes(StandardCharsets.UTF_8);
            chunk.append(text, 0, text.length);
            chunk.endAt(text.length);
            Cells cells = new Cells(chunk, SCHEMA).field("v");

            assertThat(cells.variants.add(cells, chunk.text, 0)).as(json).isEqualTo(text.length);
            Variant split = (Variant) VariantCells.toVector(cells).get(0);
            Variant parsed = Variant.parse(json);
            // The text shows the order of keys, and the length the widths of numbers.
            assertThat(split).isEqualTo(parsed).hasToString(parsed.toJson());
            assertThat(split.value().length).as(json).isEqualTo(parsed.value().length);
        }
    }

    private static String json(Random random, int depth) {
        int size = random.nextInt(depth == 0 ? 6 : 200) == 0 ? 250 + random.nextInt(10) : random.nextInt(6);
        String comma = random.nextBoolean() ? "," : " ,\n\t";
        return switch (random.nextInt(depth > 3 ? 2 : 4)) {
            case 0 -> SCALARS.get(random.nextInt(SCALARS.size()));
            case 1 -> '"' + "x".repeat(60 + random.nextInt(8)) + '"';
            case 2 ->
                Stream.generate(() -> json(random, depth + 1))
                        .limit(size)
                        .collect(Collectors.joining(comma, "[ ", "]"));
            default ->
                Stream.generate(() ->
                                KEYS.get(random.nextInt(KEYS.size())) + (size > 6 ? "" + random.nextInt(1000) : ""))
                        .distinct()
                        .limit(size)
                        .map(key -> '"' + key + "\" : " + json(random, depth + 1))
                        .collect(Collectors.joining(comma, "{", " }"));
        };
    }

    @Test
    void jsonsNullIsAValueAndAMissingKeyIsNull() {
        String rows = "{\"id\":1,\"v\":null}\n{\"id\":2}\n{\"v\":\"{}\"}\n{\"v\":{\"b\":[1],\"a\":2}}\n";
        List<Object> expected = Arrays.asList("null", null, "\"{}\"", "{\"a\":2,\"b\":[1]}");

        assertThat(read("a.json", rows)).isEqualTo(expected);
        // A carriage return on its own leaves the rows to Jackson.
        assertThat(read("a.json", rows.replace(":", ":\r"))).isEqualTo(expected);
        assertThat(Rows.of(JsonMessages.parse(
                                rows.lines()
                                        .map(row -> row.getBytes(StandardCharsets.UTF_8))
                                        .toList(),
                                SCHEMA,
                                field -> false)
                        .column("v")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"a\":1,\"\\u0061\":2} | the key \"a\" twice",
                "[1e999] | outside the range",
                "\"\\udc00\" | half of a surrogate pair",
                "[1,] | broken",
                "{\"a\":1,} | broken",
                "[1} | broken",
                "01 | broken",
                "nullx | broken",
                "{\"a\" 1} | broken"
            })
    void aBadValueIsReportedWithItsLine(String json, String message) {
        assertThatThrownBy(() -> read("a.json", "{\"v\":1}\n{\"v\":" + json + "}\n{\"v\":3}\n"))
                .isInstanceOf(BadRowException.class)
                .hasMessageContainingAll("a.json line 2", message);
    }

    @Test
    void nestingHasTheLimitOfAnyRow() {
        assertThat(read("a.json", "{\"v\":" + "[".repeat(60) + "]".repeat(60) + "}"))
                .hasSize(1);
        assertThatThrownBy(() -> read("a.json", "{\"v\":" + "[".repeat(100_000) + "}"))
                .hasMessageContaining("more than 60 levels");
    }

    @Test
    void aCsvFieldIsJsonText() {
        assertThat(read("a.csv", "id,v\n1,\"{\"\"a\"\": 1}\"\n2,\n3,null\n4,NA\n5,7\n"))
                .containsExactly("{\"a\":1}", null, "null", null, "7");
        assertThatThrownBy(() -> read("a.csv", "id,v\n1,2\n2,plain\n"))
                .hasMessageContainingAll("a.csv line 3", "\"v\"", "\"plain\" is not a VARIANT in JSON");
    }

    @Test
    void outputReadsBackTheSame() throws IOException {
        List<Variant> variants = new ArrayList<>();
        Stream.of("null", "\"=1\"", "\"NA\"", "-1", "{\"a\":[\"x,\\\"y\\n\"]}")
                .forEach(json -> variants.add(Variant.parse(json)));
        variants.add(null);
        Batch batch = Batch.of(
                SCHEMA, Vector.repeat(LongType.LONG, 1L, variants.size()), Vector.of(VariantType.VARIANT, variants));
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        ByteArrayOutputStream csv = new ByteArrayOutputStream();
        try (Resources resources = Resources.defaults()) {
            TextOutput.writeJsonLines(BatchSource.of(SCHEMA, List.of(batch)), json, resources);
            TextOutput.writeCsv(BatchSource.of(SCHEMA, List.of(batch)), true, csv, resources);
        }

        assertThat(read("a.json", json.toString(StandardCharsets.UTF_8))).isEqualTo(Rows.of(batch.column("v")));
        assertThat(read("a.csv", csv.toString(StandardCharsets.UTF_8))).isEqualTo(Rows.of(batch.column("v")));
    }
}
