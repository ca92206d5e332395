package dev.silt.cli;

import static dev.silt.cli.Silt.ok;
import static dev.silt.cli.Silt.rows;
import static dev.silt.cli.Silt.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadCommandTest {
    @TempDir
    Path table;

    @TempDir
    Path folder;

    @Test
    void printsATableOfAnyVersion() {
        write(table, "id,name\n1,東京\n20,\n");
        write(table, "id,name\n3,c\n");
        assertThat(ok("read", table, "--version", "0", "--columns", "name,id"))
                .isEqualTo("name  id\n----  --\n東京   1\nNULL  20\n");
        assertThat(rows(
                        table,
                        "--timestamp",
                        DeltaTable.open(table).snapshotAt(0).timestamp()))
                .hasSize(2);
        assertThat(ok("read", table, "--where", "id = 3", "--format", "jsonl"))
                .isEqualTo("{\"id\":3,\"name\":\"c\"}\n");
        assertThat(rows(table, "--limit", "1")).hasSize(1);
        assertThat(ok("read", table, "--where", "id > 5", "--explain"))
                .startsWith("Version 1 gives 1 row.")
                .containsPattern("files +1 +1\n");
        assertThat(ok("read", table, "--json")).startsWith("{\"version\":1,").contains("\"rowsReturned\":3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.jsonl.gz", "out.csv.zst", "out.parquet"})
    void anExportGoesBackIn(String name) throws IOException {
        write(table, "{\"id\":1,\"at\":{\"x\":[1.5]},\"s\":\"\"}\n{\"id\":2}");
        Path file = folder.resolve(name);
        assertThat(ok("read", table, "--output", file)).startsWith("Wrote 2 rows of version 0");
        assertThat(Silt.files(folder)).containsExactly(file);
        ok("write", table, file, "--mode", "overwrite");
        assertThat(rows(table)).isEqualTo(rows(table, "--version", "0")).hasSize(2);
    }

    @Test
    void aFailedExportLeavesTheOldFile() throws IOException {
        write(table, "id\n1\n");
        Files.delete(
                table.resolve(DeltaTable.open(table).snapshot().files().get(0).storagePath()));
        Path file = Files.writeString(folder.resolve("out.csv"), "old");
        Silt.run("read", table, "--output", file).failed(1, ".parquet");
        assertThat(Silt.files(folder)).containsExactly(file);
        assertThat(file).hasContent("old");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "csv", "jsonl"})
    void dataCannotDriveATerminal(String format) {
        write(table, "{\"a\\u001b]0;\":\"\\u001b[2J\\u009b\\r\\u202e\"}");
        String shown = Silt.run("", true, new Object[] {"read", table, "--format", format})
                .succeeded();
        assertThat(shown).contains("[2J\\u009b\\r\\u202e").matches("[ -~\n]*");
    }

    @Test
    void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() {
        write(table, "id\n1\n");
        assertThat(readInto("Broken pipe")).isEqualTo(new Silt(0, "", ""));
        readInto("No space left on device").failed(1, "standard output: No space left on device");
    }

    @Test
    void listsHistoryAndWritesACheckpoint() {
        write(table, "id\n1\n");
        write(table, "id\n2\n", "--mode", "overwrite");
        assertThat(ok("history", table).lines().skip(2))
                .satisfiesExactly(
                        line -> assertThat(line).matches(" +1 .*WRITE +mode=Overwrite.*"),
                        line -> assertThat(line).matches(" +0 .*numOutputRows=1.*"));
        assertThat(ok("history", table, "--limit", "1", "--json"))
                .startsWith("{\"history\":[{\"version\":1,")
                .doesNotContain("Append");
        assertThat(ok("checkpoint", table, "--json")).startsWith("{\"version\":1,");
        assertThat(table.resolve("_delta_log/00000000000000000001.checkpoint.parquet"))
                .exists();
    }

    private Silt readInto(String failure) {
        OutputStream broken = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException(failure);
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                List.of("read", table.toString()), new Terminal(InputStream.nullInputStream(), broken, err, false, 0));
        return new Silt(status, "", err.toString(StandardCharsets.UTF_8));
    }
}
