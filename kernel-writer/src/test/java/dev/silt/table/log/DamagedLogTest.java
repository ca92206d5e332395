package dev.silt.table.log;

import static dev.silt.table.testing.LogFixture.append;
import static dev.silt.table.testing.LogFixture.createTable;
import static dev.silt.table.testing.LogFixture.logFile;
import static dev.silt.table.testing.LogFixture.logFiles;
import static dev.silt.table.testing.LogFixture.open;
import static dev.silt.table.testing.LogFixture.paths;
import static dev.silt.table.testing.LogFixture.writeCommit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.model.Action;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.testing.LogFixture;
import io.delta.kernel.types.LongType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedLogTest {
    @TempDir
    Path folder;

    /** Versions 1 to 3 add a file each. Without {@code identified}, checksums do not say which commit they are for. */
    private TableLog table(boolean identified) throws IOException {
        TableLog log = createTable(folder);
        for (String path : List.of("a", "b", "c")) {
            Path checksum = logFile(folder, append(log, path).version(), "crc");
            if (!identified) {
                Files.writeString(checksum, Files.readString(checksum).replaceFirst(",\"txnId\".*", "}"));
            }
        }
        return log;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChecksumCountsOnlyForTheCommitThatItWasMadeFor(boolean identified) throws IOException {
        TableMetadata wider =
                table(identified).latest().metadata().withSchema(LogFixture.SCHEMA.add("extra", LongType.LONG));
        List<Action> actions = List.of(new CommitInfo(Map.of("engineInfo", "other")), wider);
        Files.delete(logFile(folder, 3, "json"));
        Files.write(logFile(folder, 3, "json"), new LogEntry(3, actions).toJson());

        TableState latest = open(folder).latest();
        assertThat(latest.schema().fieldNames()).contains("extra");
        assertThat(paths(latest)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource({"true,3,0", "true,3,1", "true,2,0", "true,2,1", "false,3,0", "false,3,1", "false,2,1"})
    void aCommitThatIsEmptyOrCutAtALineIsRefusedUntilItIsPutBack(boolean identified, int version, int lines)
            throws IOException {
        table(identified);
        Path commit = logFile(folder, version, "json");
        List<String> whole = Files.readAllLines(commit);
        Files.write(commit, whole.subList(0, lines));

        assertThatThrownBy(() -> open(folder).latest().files()).hasMessageContainingAll("is damaged", "backup");
        assertThatThrownBy(() -> open(folder).checkpoint()).hasMessageContaining("is damaged");
        assertThat(logFiles(folder)).noneMatch(name -> name.contains("checkpoint"));
        assertThat(paths(open(folder).at(1))).containsExactly("a");

        Files.writeString(commit, String.join("\n", whole) + "\n");
        assertThat(paths(open(folder).latest())).containsExactly("a", "b", "c");
    }

    @Test
    void aChecksumWhoseCommitIsGoneIsNamedWithTheWayOut() throws IOException {
        table(true);
        Files.delete(logFile(folder, 3, "json"));
        assertThatThrownBy(() -> open(folder).latest()).hasMessageContainingAll("version 3", "commit is gone", ".crc");

        Files.delete(logFile(folder, 3, "crc"));
        assertThat(paths(open(folder).latest())).containsExactly("a", "b");
    }

    private void addAgain(long version) throws IOException {
        writeCommit(
                folder,
                version,
                "{'commitInfo':{'operation':'WRITE'}}",
                "{'add':{'path':'a','partitionValues':{},'size':100,'modificationTime':1,'dataChange':true}}");
    }

    @Test
    void anotherWritersRepeatedAddIsNoDamage() throws IOException {
        table(true);
        addAgain(4);

        TableState latest = open(folder).latest();
        assertThat(paths(latest)).containsExactlyInAnyOrder("a", "b", "c");
        assertThat(latest.fileCount()).isEqualTo(3);
    }

    @Test
    void aChecksumThatCountedARepeatedAddIsNoDamageBeforeOrAfterACheckpoint() throws IOException {
        table(true);
        addAgain(4);
        append(open(folder), "d");
        assertThat(paths(open(folder).latest())).containsExactlyInAnyOrder("a", "b", "c", "d");

        assertThat(open(folder).checkpoint()).isEqualTo(5);
        assertThat(paths(open(folder).latest())).hasSize(4);
        append(open(folder), "e");
        addAgain(7);
        append(open(folder), "f");
        assertThat(paths(open(folder).latest())).containsExactlyInAnyOrder("a", "b", "c", "d", "e", "f");
    }

    @Test
    void aRepeatedAddDoesNotHideACutCommit() throws IOException {
        table(true);
        addAgain(4);
        append(open(folder), "d");
        Path commit = logFile(folder, 2, "json");
        Files.write(commit, Files.readAllLines(commit).subList(0, 1));

        assertThatThrownBy(() -> open(folder).latest().files()).hasMessageContaining("is damaged");
    }
}
