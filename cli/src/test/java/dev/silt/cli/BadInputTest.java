package dev.silt.cli;

import static dev.silt.cli.Silt.ok;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each failure gives one line, and leaves the table's folder as it was. */
class BadInputTest {
    @TempDir
    Path table;

    @TempDir
    Path folder;

    private List<Path> before;

    @BeforeEach
    void createTable() throws IOException {
        Silt.write(table, "id,price\n1,1.5\n", "--schema", "id BIGINT NOT NULL, price DOUBLE");
        before = Silt.files(table);
    }

    @AfterEach
    void tableIsAsItWas() throws IOException {
        assertThat(Silt.files(table)).isEqualTo(before);
        assertThat(Silt.rows(table)).containsExactly("1,1.5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.csv | id,price~2,cheap | a.csv line 2, column "price": "cheap" is not a DOUBLE.
            a.csv | id,price~2,1~,1 | a.csv line 3, column "id"
            a.csv | price~2 | "id"
            a.csv | id,price,extra~2,1,x | "extra"
            a.csv | id,price~2,1~3 | a.csv line 3: the row has 1 field
            a.jsonl | {"id":2,"price":1}~{"id":3,"pri | a.jsonl line 2: the JSON is broken
            a.parquet | PAR1 and no more of it | a.parquet
            """)
    void badText(String name, String text, String message) throws IOException {
        Path file = Files.writeString(folder.resolve(name), text.replace('~', '\n'));
        Silt.run("write", table, file).failed(1, message, "Nothing was committed.");
    }

    @Test
    void nativeCodeThatCannotBeLoadedComesWithItsRemedy() {
        assertThat(Main.describe(
                        new UnsatisfiedLinkError("/tmp/libzstd-jni.so: failed to map segment from shared object")))
                .contains("noexec", "-DZstdTempFolder");
    }

    @Test
    void aBadValueAfterFilesWereWritten() throws IOException {
        String rows = IntStream.range(0, 200_000)
                .mapToObj(i -> i + "," + i * 7919 % 100_003 + ".5\n")
                .collect(Collectors.joining());
        Path file = Files.writeString(folder.resolve("a.csv"), "id,price\n" + rows + "x,1\n");
        Silt.run("write", table, file, "--memory", "2MiB", "--target-file-size", "32KiB")
                .failed(1, "line 200002");
    }

    @Test
    void damagedOrCutParquet() throws IOException {
        Path file = folder.resolve("a.parquet");
        ok("read", table, "--output", file);
        byte[] bytes = Files.readAllBytes(file);
        Silt.run("write", table, Files.write(file, Arrays.copyOf(bytes, bytes.length - 9)))
                .failed(1, "a.parquet");
        Arrays.fill(bytes, 24, 40, (byte) 0x55);
        Silt.run("write", table, Files.write(file, bytes)).failed(1, "a.parquet");
    }

    @Test
    void missingThings() throws IOException {
        Silt.run("write", table, folder.resolve("none.csv")).failed(1, "none.csv: no such file");
        Silt.run("read", table, "--version", "7").failed(1, "Version 7");
        Silt.run("read", table, "--where", "nope > 1").failed(1, "nope");
        Path file = Files.writeString(folder.resolve("a.csv"), "a\n1\n");
        Silt.run("read", folder).failed(1, folder.toString(), "Delta table");
        Silt.run("write", folder, file).failed(1, "is not a Delta table");
        assertThat(Silt.files(folder)).containsExactly(file);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wirte T - | "wirte" is not a command
            write T | FILE
            write T - --mode upsert | --mode is append
            write T - --sort-bye id | Did you mean --sort-by
            write T - --txn 7 | --txn is
            write T - --memory lots | "lots" is not a size
            write T - --memory 512 | at least 1MiB
            write T - --threads 0 | --threads
            write T - --encoding klingon | not an encoding
            write T - --overwrite-schema | needs --mode overwrite
            read T --version 0 --timestamp 2024-01-31 | not both
            read T --timestamp yesterday | --timestamp is
            read T --output rows.xlsx | Add --format
            """)
    void wrongUse(String line, String message) {
        Silt.run(Stream.of(line.split(" ", -1))
                        .map(word -> word.equals("T") ? table : word)
                        .toArray())
                .failed(2, message);
    }

    @Test
    void aStackTraceOnlyOnRequest() {
        assertThat(Silt.run("read", table, "--version", "7", "--debug").err()).contains("at dev.silt.");
    }
}
