package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Text with far more cells than bytes is parsed a part of a chunk at a time. */
class SparseTextTest {
    private static final int ROWS = 3000;
    private static final int KEYS = 200;
    private static final long SMALL_BUDGET = 1 << 20;

    @Test
    void everyRowAndItsLineSurviveInEachFormOfJson() {
        // An object that is kept as text sends its chunk to Jackson, which counts characters and not bytes.
        for (String extra : List.of("", ",\"é\":\"日本\"", ",\"é\":{\"\":\"日本\"}")) {
            IntFunction<String> row = i -> "{\"k" + i % KEYS + "\":" + i + extra + "}";
            assertRows("a.json", lines(row, "\n"), extra.isEmpty() ? 0 : 1, 1);
            assertRows("a.json", "[" + lines(row, ",\r\n") + "]", extra.isEmpty() ? 0 : 1, 1);
        }
    }

    @Test
    void shortRowsOfCsvSurvive() {
        String header = IntStream.range(0, 2000).mapToObj(key -> "k" + key).collect(Collectors.joining(","));
        assertRows("a.csv", header + "\n" + lines(i -> ",".repeat(i % KEYS) + i, "\n"), 0, 2);
    }

    @Test
    void aTypeThatOnlyTheRestOfAChunkShowsIsFound() {
        String filler = "{\"k0\":1}\n".repeat(30_000);
        String text = filler + lines(i -> "{\"k" + i % KEYS + "\":" + (i == 150 ? "\"text\"" : i) + "}", "\n");
        try (Resources resources = Resources.defaults().withBudget(SMALL_BUDGET)) {
            String result = Texts.input("a.json", text).read(null, resources, source -> {
                int rows = 0;
                for (Batch batch = source.next(); batch != null; batch = source.next()) {
                    rows += batch.size();
                }
                return rows + " " + source.schema().length() + " "
                        + source.schema().get("k150").getDataType();
            });
            assertThat(result).isEqualTo(30_000 + ROWS + " 200 string");
        }
    }

    @Test
    void aBadValueIsBlamedOnItsOwnLine() {
        String text = lines(i -> "{\"k" + i % KEYS + "\":" + (i == 2600 ? "\"x\"" : i) + "}", "\n");
        assertThatThrownBy(() -> Texts.read(
                        Texts.input("a.json", text), new StructType().add("k0", LongType.LONG), SMALL_BUDGET))
                .hasMessageContaining("line 2601");
    }

    @Test
    void columnsOfOneValueOrNoneBecomeConstants() {
        try (Resources resources = Resources.defaults();
                BatchSource source = Texts.input(
                                "a.csv", "id,number,text,empty,alike\n1,5,x,,a\n2,5,x,,aa\n3,5,x,,\"\"\n")
                        .open(null, resources)) {
            assertThat(source.next().columns().stream().map(Vector::isConstant))
                    .containsExactly(false, true, true, true, false);
        }
    }

    private static void assertRows(String name, String text, int extraValues, int firstLine) {
        try (Resources resources = Resources.defaults().withBudget(SMALL_BUDGET);
                BatchSource source =
                        Texts.input(name, text).fillShortRows(true).skipLines(0).open(null, resources)) {
            long number = 0;
            long values = 0;
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                assertThat(batch.bytes()).isLessThan(SMALL_BUDGET / 2);
                for (int row = 0; row < batch.size(); row++, number++) {
                    assertThat(batch.column("k" + number % KEYS).get(row)).isEqualTo(number);
                    assertThat(batch.describe(row)).isEqualTo(name + " line " + (firstLine + number));
                }
                for (Vector column : batch.columns()) {
                    values += column.size() - column.nullCount();
                }
            }
            assertThat(number).isEqualTo(ROWS);
            assertThat(values).isEqualTo(ROWS * (1L + extraValues));
        }
    }

    private static String lines(IntFunction<String> row, String separator) {
        return IntStream.range(0, ROWS).mapToObj(row).collect(Collectors.joining(separator));
    }
}
