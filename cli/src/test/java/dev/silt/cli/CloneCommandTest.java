package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneCommandTest {
    @Test
    void copiesAVersionThenWhatIsNewAndPutsTheBackupBack(@TempDir Path folder) {
        Path table = folder.resolve("t");
        Path backup = folder.resolve("backup");
        Silt.write(table, "a,b\n1,x\n");
        Silt.write(table, "a,b\n2,y\n");

        assertThat(Silt.ok("clone", table, backup, "--version", 0))
                .startsWith("Version 0 of the copy equals version 0 of the source. Copied 1 file");
        assertThat(Silt.ok("clone", table, backup, "--json")).contains("\"version\":1", "\"filesCopied\":1");
        assertThat(Silt.ok("clone", table, backup)).contains("already. Copied 0 files");

        Silt.ok("delete", table, "--where", "a = 1");
        Silt.run("clone", backup, table).failed(1, "overwrite it with --replace");
        Silt.ok("clone", backup, table, "--replace");
        assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1,x", "2,y");
    }
}
