package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeFieldsTest {
    @TempDir
    Path folder;

    private String merged(String lines) throws IOException {
        Path table = Files.createTempDirectory(folder, "table");
        String old = "{\"id\":1,\"s\":{\"y\":1,\"z\":2}}\n{\"id\":2,\"s\":{\"y\":1,\"z\":2}}\n";
        Silt.ok("write", table, Files.writeString(folder.resolve("old.jsonl"), old));
        Silt.ok("merge", table, Files.writeString(folder.resolve("new.jsonl"), lines), "--on", "id");
        return Silt.ok("sql", "--format", "jsonl", "SELECT s FROM '" + table + "' ORDER BY id");
    }

    @Test
    void aFieldThatNoLineHasKeepsItsValue() throws IOException {
        assertThat(merged("{\"id\":1,\"s\":{\"y\":9}}\n{\"id\":2,\"s\":null}\n"))
                .isEqualTo("{\"s\":{\"y\":9,\"z\":2}}\n{\"s\":{\"y\":null,\"z\":2}}\n");
    }

    @Test
    void anEmptyObjectKeepsAllFields() throws IOException {
        assertThat(merged("{\"id\":1,\"s\":{}}\n")).isEqualTo("{\"s\":{\"y\":1,\"z\":2}}\n".repeat(2));
    }

    @Test
    void aStructThatIsNullInEveryLineIsCleared() throws IOException {
        assertThat(merged("{\"id\":1,\"s\":null}\n")).isEqualTo("{\"s\":null}\n{\"s\":{\"y\":1,\"z\":2}}\n");
    }
}
