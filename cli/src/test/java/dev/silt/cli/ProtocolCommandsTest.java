package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtocolCommandsTest {
    @TempDir
    Path folder;

    @Test
    void changesArePrintedForARangeOfVersions() {
        Silt.write(folder, "id,n\n1,5\n2,6\n", "--format", "csv", "--property", "delta.enableChangeDataFeed=true");
        DeltaTable.open(folder).update().set("n = 7").where("id = 2").run();

        assertThat(Silt.ok("changes", folder, "--from", 1, "--format", "csv").lines())
                .map(line -> line.substring(0, line.lastIndexOf(',')))
                .containsExactly(
                        "id,n,_change_type,_commit_version", "2,6,update_preimage,1", "2,7,update_postimage,1");
        assertThat(Silt.ok("changes", folder, "--to", 0, "--json")).contains("\"rows\":2");
        assertThat(Silt.ok("changes", folder, "--from", 0, "--to", 1, "--follow"))
                .hasLineCount(4);
        Silt.run("changes", folder, "--from", "soon").failed(2, "--from");
        Silt.run("changes", folder, "--from", 9).failed(1, "does not exist");
    }

    @Test
    void appendsArePrintedWithoutTheFeedWithAFilterALimitAndTheEndsOfCommits() {
        for (String row : new String[] {"1,5", "2,6", "3,7"}) {
            Silt.write(folder, "id,n\n" + row + "\n", "--format", "csv");
        }

        assertThat(Silt.ok(
                                "changes",
                                folder,
                                "--where",
                                "n > 5",
                                "--columns",
                                "id",
                                "--max-commits",
                                2,
                                "--commit-ends")
                        .lines())
                .containsExactly("{\"_commit_end\":0}", "{\"id\":2}", "{\"_commit_end\":1}");
        assertThat(Silt.ok("changes", folder, "--from", 1, "--max-bytes", 1, "--json"))
                .contains("\"rows\":1", "\"lastVersion\":1");
    }

    @Test
    void aConvertedFolderCanBeClustered() throws IOException {
        Path source = folder.resolve("source");
        Path lake = Files.createDirectory(folder.resolve("lake"));
        Silt.write(source, "id,n\n2,5\n1,6\n", "--format", "csv");
        Silt.ok("read", source, "--output", lake.resolve("a.parquet"));

        assertThat(Silt.ok("convert", lake)).contains("1 file", "2 rows");
        DeltaTable.open(lake).alter().clusterBy("id").run();
        Silt.ok("optimize", lake);
        assertThat(Silt.rows(lake)).containsExactly("1,6", "2,5");

        DeltaTable.open(lake).alter().clusterBy("n").run();
        assertThat(Silt.ok("optimize", lake)).contains("Nothing to rewrite");
        Silt.ok("optimize", lake, "--full");
        assertThat(Silt.rows(lake)).containsExactly("2,5", "1,6");
        Silt.run("optimize", lake, "--zorder-by", "id").failed(1, "clustered");
    }
}
