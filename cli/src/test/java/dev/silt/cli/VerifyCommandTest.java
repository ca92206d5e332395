package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandTest {
    @TempDir
    Path table;

    @Test
    void verifyListsEachFaultAndRepairMendsThemOnlyWithApply() throws IOException {
        Silt.write(table, "id\n1\n2\n", "--format", "csv");
        Path lost = Silt.files(table).stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .findFirst()
                .orElseThrow();
        Silt.write(table, "id\n3\n", "--format", "csv");
        Silt.ok("checkpoint", table);
        assertThat(Silt.ok("verify", table, "--deep"))
                .isEqualTo("Checked the log up to version 1 and 2 files with 3 rows: no fault.\n");
        assertThat(Silt.ok("repair", table)).isEqualTo("There is nothing to repair.\n");

        Files.delete(lost);
        Files.writeString(table.resolve("_delta_log/00000000000000000001.checkpoint.parquet"), "cut");
        Silt verify = Silt.run("verify", table);
        assertThat(verify.status()).isEqualTo(1);
        assertThat(verify.out())
                .contains(
                        "0001.checkpoint.parquet: ",
                        "  Repair makes it anew.",
                        lost.getFileName() + ": The data file is missing, with 2 rows.",
                        "2 faults.");
        assertThat(Silt.run("verify", table, "--json").out())
                .hasLineCount(1)
                .contains("\"faultCount\":2", "\"kind\":\"DATA_FILE\"");

        List<Path> before = Silt.files(table);
        assertThat(Silt.ok("repair", table))
                .contains("Would replace _delta_log/", "would remove 1 missing file with 2 rows. Add --apply");
        assertThat(Silt.files(table)).isEqualTo(before);
        assertThat(Silt.ok("repair", table, "--apply"))
                .contains("Version 2 removes 1 missing file with 2 rows.", "kept in _silt_replaced/");
        assertThat(Silt.ok("verify", table)).endsWith("no fault.\n");
        assertThat(Silt.rows(table)).containsExactly("3");
    }

    @Test
    void bothWorkOnATableThatDoesNotOpen() throws IOException {
        Silt.write(table, "id\n1\n", "--format", "csv");
        Files.writeString(table.resolve("_delta_log/00000000000000000000.json"), "");
        for (Silt run : List.of(Silt.run("verify", table), Silt.run("repair", table, "--apply"))) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out()).contains("0000.json: The commit is damaged: it is empty.", "backup");
        }
        Silt.run("verify", table.resolve("none")).failed(1, "is not a Delta table");
    }
}
