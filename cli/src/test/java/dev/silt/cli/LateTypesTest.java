package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A write that starts under the types of the first rows, which the last row contradicts. */
class LateTypesTest {
    @TempDir
    Path folder;

    @Test
    void theWriteStartsAgainAndLeavesNoFileOfItsFirstAttempt() throws IOException {
        StringBuilder text = new StringBuilder("id,code\n");
        for (int i = 0; i < 400_000; i++) {
            text.append(i).append(',').append(i * 7919L % 100_003).append(".50\n");
        }
        Path table = folder.resolve("table");

        String report = Silt.ok(
                "write",
                table,
                Files.writeString(folder.resolve("a.csv"), text + "0.5,x\n"),
                "--target-file-size",
                "256KiB");

        assertThat(report).contains("400,001 rows");
        assertThat(Silt.ok("sql", "--format", "csv", "SELECT id, code FROM '" + table + "' WHERE id < 1 ORDER BY id"))
                .isEqualTo("id,code\n0.0,0.50\n0.5,x\n");
        String log = Files.readString(table.resolve("_delta_log/00000000000000000000.json"));
        try (Stream<Path> files = Files.list(table)) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allMatch(file -> log.contains(file.getFileName().toString()));
        }
    }

    @Test
    void aTableMayBePartitionedByAColumnThatOnlyTheLastRowHas() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.jsonl"), "{\"id\":1}\n".repeat(100_000) + "{\"id\":2,\"late\":\"x\"}\n");

        assertThat(Silt.ok("write", folder.resolve("table"), file, "--partition-by", "late"))
                .contains("100,001 rows");
    }
}
