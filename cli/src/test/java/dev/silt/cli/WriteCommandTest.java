package dev.silt.cli;

import static dev.silt.cli.Silt.ok;
import static dev.silt.cli.Silt.rows;
import static dev.silt.cli.Silt.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Corpus;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteCommandTest {
    @TempDir
    Path table;

    @TempDir
    Path folder;

    @Test
    void createsThenAppendsAndReportsMetrics() {
        assertThat(write(table, "id,name\n1,a\n")).startsWith("Version 0: wrote 1 row to 1 file (");
        assertThat(write(table, "{\"NAME\":\"b\",\"id\":2}", "--json", "--threads", "1", "--memory", "16MiB"))
                .startsWith("{\"version\":1,\"skipped\":false,\"rows\":1,")
                .hasLineCount(1);
        assertThat(rows(table)).containsExactlyInAnyOrder("1,a", "2,b");
    }

    @Test
    void eachModeReplacesItsRows() {
        write(table, "p,v\na,1\nb,2\nc,3\n", "--partition-by", "p");
        write(table, "p,v\na,4\n", "--mode", "overwrite-partitions");
        write(table, "p,v\nb,5\n", "--replace-where", "p = 'b'");
        assertThat(rows(table)).containsExactlyInAnyOrder("a,4", "b,5", "c,3");
        write(table, "p,v\nd,6\n", "--mode", "overwrite");
        assertThat(rows(table)).containsExactly("d,6");
        write(table, "w\nx\n", "--mode", "overwrite", "--overwrite-schema");
        assertThat(ok("read", table, "--format", "csv")).isEqualTo("w\nx\n");
    }

    @Test
    void definesTheTable() {
        write(
                table,
                "Cost $,ts\n2,2024-01-31 09:00\n1,2024-01-31 08:00\n",
                "--schema",
                "`Cost $` DECIMAL(5,2), ts TIMESTAMP",
                "--partition-by",
                "dt=date(ts)",
                "--sort-by",
                "Cost $,ts DESC",
                "--property",
                "owner=a=b",
                "--target-file-size",
                "1.5MB");
        assertThat(rows(table))
                .containsExactly("1.00,2024-01-31T08:00:00Z,2024-01-31", "2.00,2024-01-31T09:00:00Z,2024-01-31");
        assertThat(DeltaTable.open(table).snapshot().properties()).containsEntry("owner", "a=b");
    }

    @Test
    void addsColumnsOnRequestAndWritesATransactionOnce() {
        write(table, "a\n1\n");
        write(table, "a,b\n2,x\n", "--merge-schema", "--txn", "job:nightly:7");
        assertThat(write(table, "a,b\n2,x\n", "--txn", "job:nightly:7")).startsWith("Skipped");
        assertThat(rows(table)).containsExactlyInAnyOrder("1,", "2,x");
    }

    @Test
    void takesTheOptionsOfText() throws IOException {
        Path file = Files.writeString(folder.resolve("a.txt"), "note\né\t01/02/2024\t1,234\n", StandardCharsets.UTF_16);
        ok(
                "write",
                table,
                file,
                "--format",
                "csv",
                "--encoding",
                "UTF-16",
                "--delimiter",
                "tab",
                "--skip-lines",
                "1",
                "--header",
                "s,d,n",
                "--date-order",
                "dmy",
                "--decimal-mark",
                "comma");
        assertThat(rows(table)).containsExactly("é,2024-02-01,1.234");
    }

    @Tag("corpus")
    @Test
    void realFilesGoInWithNoOptions() {
        List<String> weather = column("weather.csv", "temp");
        assertThat(weather).hasSize(26_115);
        assertThat(sum(weather)).isEqualByComparingTo("1443069.88");
        assertThat(rows(folder.resolve("weather.csv"), "--where", "wind_gust > 0"))
                .hasSize(5_337);
        List<String> strikes = column("birdstrikes.csv", "Cost Total $");
        assertThat(strikes).hasSize(10_000);
        assertThat(sum(strikes)).isEqualByComparingTo("40545276");
        List<String> earthquakes = column("earthquakes.jsonl", "properties.mag");
        assertThat(earthquakes).hasSize(1_707);
        assertThat(sum(earthquakes)).isEqualByComparingTo("2616.39");
    }

    private List<String> column(String file, String name) {
        ok("write", folder.resolve(file), Corpus.resolve("real/" + file));
        return rows(folder.resolve(file), "--columns", name);
    }

    private static BigDecimal sum(List<String> values) {
        return values.stream()
                .filter(value -> !value.equals("\\N"))
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
