package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeCommandsTest {
    @TempDir
    Path folder;

    private Path table;

    @BeforeEach
    void write() {
        table = folder.resolve("table");
        Silt.write(table, "Order Id,seq,price\n1,1,10\n2,1,20\n3,1,30\n");
    }

    @Test
    void mergeAppliesAChangeStream() throws IOException {
        Path changes = Files.writeString(
                folder.resolve("changes.csv"), "Order Id,seq,price,op\n1,3,12,U\n1,2,11,U\n2,2,,D\n4,1,40,I\n");
        Object[] merge = {
            "merge", table, changes, "--on", "Order Id", "--sequence-by", "seq", "--delete-when", "op = 'D'"
        };
        assertThat(Silt.ok(merge)).startsWith("Version 1: inserted 1 row, updated 1 row, deleted 1 row in ");
        assertThat(Silt.ok(merge)).startsWith("No row changed. The table is at version 1.");
        assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1,3,12", "3,1,30", "4,1,40");
        assertThat(Silt.ok("history", table)).contains("MERGE");
    }

    @Test
    void aSequenceMayBeSeveralColumns() throws IOException {
        Path changes = Files.writeString(
                folder.resolve("changes.csv"), "Order Id,seq,price\n1,1,12\n1,1,11\n2,1,19\n3,2,5\n3,1,99\n");
        Silt.ok("merge", table, changes, "--on", "Order Id", "--sequence-by", "seq,price");
        assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1,1,12", "2,1,20", "3,2,5");
    }

    @Test
    void aRepeatedKeyIsNamedWithItsLine() throws IOException {
        Path changes = Files.writeString(folder.resolve("changes.csv"), "Order Id,price\n1,11\n1,12\n");
        Silt.run("merge", table, changes, "--on", "Order Id")
                .failed(1, "Order Id = 1", "changes.csv line 3", "Nothing was committed.");
    }

    @Test
    void updateAndDeleteTakeConditions() {
        Object[] update = {
            "update",
            table,
            "--set",
            "price=price * 2",
            "--set",
            "seq=price",
            "--where",
            "price > 10",
            "--txn",
            "job:1",
            "--json"
        };
        assertThat(Silt.ok(update)).contains("\"version\":1", "\"rowsUpdated\":2");
        assertThat(Silt.ok(update)).contains("\"skipped\":true");
        assertThat(Silt.ok("delete", table, "--where", "price = 40")).startsWith("Version 2: deleted 1 row");
        assertThat(Silt.rows(table)).containsExactly("1,1,10", "3,30,60");
    }

    @Test
    void aDeleteNeedsAWholeCondition() {
        Silt.run("delete", table).failed(2, "--where");
        Silt.run("delete", table, "--where", "price = 10 price = 20").failed(1, "price");
        Silt.run("delete", table, "--where", "").failed(1, ".");
        assertThat(Silt.rows(table)).hasSize(3);
    }
}
