package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintainCommandTest {
    @TempDir
    Path folder;

    @Test
    void aFolderIsMaintainedWithEachTablesOwnClustering() {
        Path plain = folder.resolve("plain");
        Path clustered = folder.resolve("clustered");
        for (Path table : new Path[] {plain, plain, clustered}) {
            Silt.write(table, "id\n2\n1\n", "--format", "csv");
        }
        DeltaTable.open(clustered).alter().clusterBy("id").run();

        assertThat(Silt.ok("maintain", folder, "--time-limit", "1h"))
                .contains(plain + ": rewrote 2 files as 1, wrote a checkpoint.", "Maintained 2 tables");
        assertThat(Silt.rows(clustered)).containsExactly("1", "2");
        assertThat(Silt.ok("maintain", plain)).contains(plain + ": nothing to do.");
    }

    @Test
    void aFailureIsNamedAndGivesStatusOneOnceTheOthersAreDone() {
        Path table = folder.resolve("table");
        Silt.write(table, "id\n1\n", "--format", "csv");

        Silt result = Silt.run("maintain", folder.resolve("none"), table, "--json");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith(folder.resolve("none") + ": ");
        assertThat(result.out()).hasLineCount(1).contains("\"checkpointed\":true", "\"failed\":1", "\"error\":\"");
        Silt.run("maintain").failed(2, "TABLE");
    }
}
