package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
    void aLineThatWouldEraseAValueByLeavingOutAKeyIsRefused() throws IOException {
        Path table = folder.resolve("table");
        Silt.ok("write", table, lines("{'id':1,'v':1,'s':{'y':1,'z':2}}"));
        String other = "{'id':2,'v':5,'s':{'y':5,'z':5}}";
        Map<String, String> erasing =
                Map.of("v", "{'id':1,'s':null}", "s", "{'id':1,'v':null}", "s.z", "{'id':1,'v':1,'s':{'y':1}}");
        for (Map.Entry<String, String> line : erasing.entrySet()) {
            String refusal = ", column \"" + line.getKey() + "\": the row leaves out";
            assertThat(Silt.run("merge", table, lines(line.getValue(), other), "--on", "id")
                            .err())
                    .contains("line 1" + refusal, "--missing-keys-are-null");
            assertThat(Silt.run("merge", table, lines(other, line.getValue()), "--on", "id")
                            .err())
                    .contains("line 2" + refusal);
        }
        String query = "SELECT * FROM '" + table + "' WHERE id = 1";

        Silt.ok("merge", table, lines("{'id':1,'s':{'y':1,'z':null},'v':1}", other, "{'id':3}"), "--on", "id");
        assertThat(Silt.ok("sql", "--format", "jsonl", query)).contains("\"v\":1", "\"z\":null");
        Silt.ok("merge", table, lines("{'id':1,'s':{'y':1}}", other), "--on", "id", "--missing-keys-are-null");
        assertThat(Silt.ok("sql", "--format", "jsonl", query)).contains("\"v\":null", "\"y\":1");
        Silt.ok(
                "sql",
                "MERGE INTO '" + table + "' t USING json.`" + lines("{'id':1}", other)
                        + "` u ON t.id = u.id WHEN MATCHED THEN UPDATE SET *");
        assertThat(Silt.ok("sql", "--format", "jsonl", query)).contains("\"s\":null");
    }

    private Path lines(String... lines) throws IOException {
        return Files.writeString(
                folder.resolve("lines.jsonl"), String.join("\n", lines).replace('\'', '"'));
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
