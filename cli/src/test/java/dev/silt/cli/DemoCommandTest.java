package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoCommandTest {
    @TempDir
    Path folder;

    @Test
    void runsTwiceBesideOtherFiles() throws IOException {
        Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
        assertThat(Silt.ok("demo", folder))
                .contains("has 1,500,000 rows now, and had 500,000 at version 0.", "dev_42  ");
        String json = Silt.ok("demo", folder, "--json");
        assertThat(metric(json, "after", "rowsReturned"))
                .isPositive()
                .isEqualTo(metric(json, "before", "rowsReturned"));
        assertThat(metric(json, "after", "filesRead")).isLessThan(metric(json, "before", "filesRead") / 2);
        assertThat(metric(json, "after", "bytesRead")).isLessThan(metric(json, "before", "bytesRead") / 2);
        assertThat(json).hasLineCount(1).contains("\"version\":7,\"rows\":1500000,\"firstVersion\":4");
        assertThat(notes).hasContent("mine");
    }

    private static long metric(String json, String when, String name) {
        return Long.parseLong(json.replaceFirst("(?s).*\"" + when + "\":.*?\"" + name + "\":(\\d+).*", "$1"));
    }

    @Test
    void leavesAnotherTableAlone() {
        Silt.write(folder.resolve("readings"), "a\n1\n");
        Silt.run("demo", folder).failed(1, "a table that the demo did not make");
        assertThat(Silt.rows(folder.resolve("readings"))).containsExactly("1");
    }

    @Test
    void theLaunchersTrialRunWorks() throws IOException {
        TrialRun.run(folder);
        assertThat(Silt.ok("history", folder.resolve("table"))).contains("MERGE", "OPTIMIZE", "RESTORE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"demo", "write", "read", "optimize", "vacuum", "restore", "inspect", "history", "checkpoint"})
    void everyCommandHasHelp(String name) {
        assertThat(Silt.ok("--help")).contains("  " + name + " ");
        assertThat(Silt.ok(name, "--help"))
                .startsWith("Usage: silt " + name)
                .contains("--json", "--memory", "--threads");
    }
}
