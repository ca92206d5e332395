package dev.silt.text;

import static dev.silt.text.Texts.input;
import static dev.silt.text.Texts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input of many chunks, whose size follows the budget. */
class LargeInputTest {
    private static final int ROWS = 40_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(longs = {1 << 10, 1 << 20, 1 << 22, 1 << 28})
    void theLastRowCanChangeEveryType(long budget) throws IOException {
        String csv = lines("n,code,note\n", i -> i + "," + i + ".50,\"a\n\"\"b\"\",\"\n") + "0.5,x,\n";
        String jsonl = lines("", i -> "{\"n\":" + i + ",\"code\":" + i + ".50,\"note\":\"a\\n\\\"b\\\",\"}\n")
                + "{\"n\":0.5,\"code\":\"x\"}";
        String array = "[" + jsonl.replace("}\n", "},") + "]";
        List<String> expected = new ArrayList<>();
        IntStream.range(0, ROWS).forEach(i -> expected.add("[" + i + ".0, " + i + ".50, a\n\"b\",]"));
        expected.add("[0.5, x, null]");
        for (String text : List.of(csv, jsonl, array)) {
            Path file = Files.write(folder.resolve("data.gz"), gzip(text));
            for (TextInput input : List.of(input("-", text), TextInput.of(file))) {
                assertThat(read(input, null, budget))
                        .isEqualTo(new Texts.Table("n: DOUBLE, code: STRING, note: STRING", expected));
            }
        }
    }

    @Test
    void aKeyFirstSeenLateIsKept() {
        Texts.Table table = read(
                input("-", lines("", i -> "{\"s\":{\"a\":1}}\n") + "{\"s\":{\"b\":true},\"late\":[1]}"), null, 1 << 22);
        assertThat(table.schema()).isEqualTo("s: STRUCT<a: BIGINT, b: BOOLEAN>, late: ARRAY<BIGINT>");
        assertThat(table.rows()).startsWith("[{a=1, b=null}, null]").endsWith("[{a=null, b=true}, [1]]");
    }

    @Test
    void rowsThatLeaveOutMostColumnsComeInSmallerBatches() {
        String text = IntStream.range(0, 10 * ROWS)
                .mapToObj(i -> "{\"k" + i % 300 + "\":1}\n")
                .collect(Collectors.joining());
        Workers oneThread = new Workers(Runnable::run, 1, () -> false);
        try (Resources resources = new Resources(oneThread, new MemoryBudget(1 << 28), folder);
                BatchSource source = input("a.json", text).open(null, resources)) {
            int rows = 0;
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                assertThat(batch.bytes()).isLessThan(32 << 20);
                rows += batch.size();
            }
            assertThat(rows).isEqualTo(10 * ROWS);
        }
    }

    @Test
    void inferenceReportsItsProgress() throws IOException {
        List<Double> shares = new ArrayList<>();
        Path file = Files.writeString(folder.resolve("a.json"), lines("", i -> "{\"a\":" + i + "}\n"));
        try (Resources resources = Resources.defaults().withBudget(1 << 20)) {
            TextInput.of(file).onInference(shares::add).open(null, resources).close();
        }
        assertThat(shares).isSorted().endsWith(1.0).anyMatch(share -> share < 1);
    }

    @Test
    void rowsKnowTheirFileAndLine() throws IOException {
        Path first = Files.writeString(folder.resolve("first.csv"), "a,b\n1,x\n");
        Path second = Files.writeString(
                folder.resolve("second.csv"), lines("Title\n\nB,a\r\n", i -> "\"x\r\n\"," + i + "\r\n"));
        try (Resources resources = Resources.defaults().withBudget(1 << 20);
                BatchSource source = TextInput.of(first, second).open(null, resources)) {
            assertThat(source.next().describe(0)).isEqualTo(first + " line 2");
            int rows = 0;
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                for (int row = 0; row < batch.size(); row++, rows++) {
                    assertThat(batch.describe(row))
                            .isEqualTo(second + " line "
                                    + (4 + 2 * (long) batch.column("a").get(row)));
                }
            }
            assertThat(rows).isEqualTo(ROWS);
        }
    }

    @Test
    void filesWithOtherColumnsAreRefused() throws IOException {
        Path first = Files.writeString(folder.resolve("first.csv"), "a,b\n1,2\n");
        Path second = Files.writeString(folder.resolve("second.csv"), "a\n1\n");
        assertThatThrownBy(() -> read(TextInput.of(first, second), null))
                .hasMessageStartingWith(second + " has no column \"b\"");
    }

    @Test
    void cutGzipIsRefused() throws IOException {
        byte[] whole = gzip(lines("a\n", i -> i + "\n"));
        for (int length : new int[] {5, whole.length / 2, whole.length - 1}) {
            TextInput input = TextInput.of(new ByteArrayInputStream(whole, 0, length), "a.csv.gz");
            assertThatThrownBy(() -> read(input, null))
                    .hasMessage("Could not read a.csv.gz: its gzip data is cut short.");
        }
    }

    @Test
    void invalidBytesAreRefusedUnlessTheEncodingIsNamed() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.csv"), lines("a\n", i -> "cafe\n") + "café\n", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> read(TextInput.of(file), null))
                .hasMessageStartingWith(file + " line 40002: the bytes e9 are not valid UTF-8");
        assertThat(read(TextInput.of(file).encoding(StandardCharsets.ISO_8859_1), null)
                        .rows())
                .endsWith("[café]");
    }

    @Test
    void aQuoteLeftOpenIsFoundBeyondTheMemoryBudget() {
        TextInput input = input("a.csv", "a\nx\n\"open\n" + "more\n".repeat(2_000_000));
        assertThatThrownBy(() -> read(input, null, 1 << 20))
                .hasMessageStartingWith("a.csv line 3: the quote that opens \"open\" is not closed");
    }

    private static String lines(String header, IntFunction<String> line) {
        return header + IntStream.range(0, ROWS).mapToObj(line).collect(Collectors.joining());
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }
}
