package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the class-loading log of real processes. */
class StartUpTest {
    private static final String PARSER = " org.antlr.";
    private static final List<String> HEAVY = List.of(
            " software.amazon.",
            " com.azure.",
            " com.google.",
            " org.apache.kafka.",
            " org.apache.hadoop.",
            " org.apache.parquet.hadoop.ParquetFileWriter ",
            ".databind.ObjectMapper ",
            " org.jline.reader.");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            help                                 | false | Usage: silt
            history;table                        | false | WRITE
            read;table                           | false | first
            write;table;rows.csv                 | false | Version 1
            write;new;rows.csv                   | false | Version 0
            sql;SELECT name FROM delta.`table`   | true  | first
            """)
    void aSmallCommandLoadsOnlyTheLibrariesThatItNeeds(
            String arguments, boolean parses, String printed, @TempDir Path folder) throws Exception {
        Silt.ok(
                "write",
                folder.resolve("table"),
                Files.writeString(folder.resolve("rows.csv"), "id,ts,name\n1,2024-01-31T09:30:00Z,first\n"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load:file=classes.log",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(Arrays.asList(arguments.split(";")));

        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(process.getInputStream()).asString(StandardCharsets.UTF_8).contains(printed);
        assertThat(process.waitFor()).isZero();
        List<String> loaded = Files.readAllLines(folder.resolve("classes.log"));
        assertThat(loaded).anyMatch(line -> line.contains(" dev.silt.cli.Main "));
        assertThat(loaded.stream().filter(line -> HEAVY.stream().anyMatch(line::contains)))
                .isEmpty();
        assertThat(loaded.stream().anyMatch(line -> line.contains(PARSER)))
                .as("loads the SQL parser")
                .isEqualTo(parses);
    }
}
