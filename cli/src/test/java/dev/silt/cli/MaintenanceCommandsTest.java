package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintenanceCommandsTest {
    @TempDir
    Path folder;

    private Path overwritten() {
        Path table = folder.resolve("t");
        Silt.write(table, "a,b\n1,x\n");
        Silt.write(table, "a,b\n2,y\n", "--mode", "overwrite");
        return table;
    }

    @Test
    void optimizePlansPacksAndOrders() {
        Path table = folder.resolve("t");
        Silt.write(table, "a,unit price,p\n1,5,x\n2,6,y\n", "--partition-by", "p");
        Silt.write(table, "a,unit price,p\n3,7,x\n4,8,y\n");
        assertThat(Silt.ok("optimize", table, "--dry-run")).startsWith("Would rewrite 4 files");
        assertThat(Silt.ok("optimize", table, "--where", "p = 'x'", "--time-limit", "10m", "--purge"))
                .startsWith("Version 2: rewrote 2 files");
        assertThat(Silt.ok("optimize", table, "--zorder-by", "a,unit price", "--json"))
                .contains("\"version\":3", "\"filesRemoved\":3", "\"filesAdded\":2");
        assertThat(Silt.ok("optimize", table, "--zorder-by", "a,unit price")).startsWith("Nothing to rewrite");
        assertThat(Silt.ok("optimize", table, "--zorder-by", "a,unit price", "--full"))
                .startsWith("Version 4");
        assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1,5,x", "2,6,y", "3,7,x", "4,8,y");
        Silt.run("optimize", table, "--full").failed(2, "--zorder-by");
        Silt.run("optimize", table, "--zorder-by", "p").failed(1, "partition column");
    }

    @Test
    void vacuumListsThenDeletesAndRestoreNamesWhatItTook() {
        Path table = overwritten();
        assertThat(Silt.ok("vacuum", table)).isEqualTo("Deleted 0 files (0 B).\n");
        assertThat(Silt.ok("vacuum", table, "--retain", "1.5 weeks", "--json")).contains("\"retentionSeconds\":907200");
        Silt.run("vacuum", table, "--retain", "0h").failed(1, "--force", "Nothing was deleted.");
        Silt.run("vacuum", table, "--retain", "168").failed(2, "168h");

        List<String> listed = Silt.ok("vacuum", table, "--retain", "0h", "--force", "--dry-run")
                .lines()
                .toList();
        assertThat(listed).hasSize(2).last().asString().startsWith("Would delete 1 file");
        assertThat(table.resolve(listed.get(0))).exists();
        assertThat(Silt.ok("vacuum", table, "--retain", "0h", "--force")).startsWith("Deleted 1 file");
        Silt.run("restore", table, "--version", 0).failed(1, listed.get(0));
        assertThat(Silt.rows(table)).containsExactly("2,y");
    }

    @Test
    void vacuumNamesTheFilesThatAreNotTheTables() throws IOException {
        Path table = overwritten();
        Path readme = Files.writeString(table.resolve("README.md"), "mine");
        Silt vacuum = Silt.run("vacuum", table, "--retain", "0h", "--force");
        assertThat(vacuum.out()).startsWith("Deleted 1 file");
        assertThat(vacuum.err()).isEqualTo("Left README.md, which is not a file of the table.\n");
        assertThat(Silt.ok("vacuum", table, "--json")).contains("\"otherFiles\":[\"README.md\"]");
        assertThat(readme).exists();
    }

    @Test
    void everyTxnOptionIsStored() {
        Path table = overwritten();
        Silt.write(table, "a,b\n3,z\n", "--txn", "a:1", "--txn", "b:5");
        Silt.write(table, "a,b\n4,z\n", "--txn", "a:1");
        Silt.write(table, "a,b\n5,z\n", "--txn", "b:5");
        assertThat(Silt.rows(table)).containsExactlyInAnyOrder("2,y", "3,z");
    }

    @Test
    void followingTheAdviceEndsIt() {
        Path table = folder.resolve("t");
        String rows = new Random(1)
                .ints(20_000)
                .mapToObj(i -> i + ",same,1\n")
                .collect(Collectors.joining("", "a,b,p\n", ""));
        Silt.write(table, rows, "--partition-by", "p", "--property", "delta.targetFileSize=4kb");
        assertThat(Silt.ok("inspect", table, "--columns", "a,p")).doesNotContain("--zorder-by");
        assertThat(Silt.ok("inspect", table, "--columns", "a,b")).contains("--zorder-by a,b");
        Silt.ok("optimize", table, "--zorder-by", "a,b");
        assertThat(Silt.ok("inspect", table, "--columns", "a,b")).endsWith("Nothing to do.\n");
    }

    @Test
    void restoreTakesOneVersionOrTime() {
        Path table = overwritten();
        Silt.run("restore", table).failed(2, "--version or --timestamp");
        Silt.run("restore", table, "--timestamp", "yesterday").failed(2, "--timestamp is a time");
        assertThat(Silt.ok("restore", table, "--version", 0)).startsWith("Version 2 equals version 0");
        assertThat(Silt.rows(table)).containsExactly("1,x");
        Instant second = DeltaTable.open(table).snapshotAt(1).timestamp();
        assertThat(Silt.ok("restore", table, "--timestamp", second, "--json"))
                .contains("\"version\":3,\"restoredVersion\":1");
    }

    @Test
    void inspectPrintsAdviceJsonAndAPage() {
        Path table = folder.resolve("my table");
        Silt.write(table, "a,unit price,p\n1,5,\u001b[2J\n", "--partition-by", "p");
        Silt.write(table, "a,unit price,p\n2,5,\u001b[2J\n");
        Path page = folder.resolve("page.html");
        assertThat(Silt.ok("inspect", table, "--columns", "a,unit price", "--html", page))
                .contains("2 rows in 2 files", "50.0%", "p=\\u001b[2J", "  silt optimize '" + table + "'\n");
        assertThat(page).content().contains("<rect", "`unit price`");
        assertThat(Silt.ok("inspect", table, "--json")).hasLineCount(1).contains("\"files\":2", "\"shareRead\":0.5");
        Silt.run("inspect", table, "--columns", "a").failed(2, "two names");
        Silt.run("inspect", table, "--html", folder.resolve("no/page.html")).failed(1, "page.html");
    }
}
