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

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.SiltEngine;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.Action;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.LogFixture;
import dev.silt.table.testing.ManualClock;
import io.delta.kernel.TableManager;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.types.LongType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedLogTest {
    @TempDir
    Path folder;

    /** Versions 1 to 3 add a file each. Without {@code identified}, they are as Silt once wrote them, with no stamp or id. */
    private TableLog table(boolean identified) throws IOException {
        TableLog log = createTable(folder);
        for (String path : List.of("a", "b", "c")) {
            Path checksum = logFile(folder, append(log, path).version(), "crc");
            if (!identified) {
                Files.writeString(checksum, Files.readString(checksum).replaceFirst(",\"txnId\".*", "}"));
                Path commit = logFile(folder, log.latest().version(), "json");
                Files.writeString(commit, Files.readString(commit).replaceFirst(",\"siltCommit\":[^}]*}", ""));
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'txn':{'appId':'job','version':18446744073709551617}}",
                "{'txn':{'appId':'job','version':1e999999999}}",
                "{'remove':{'path':'a','deletionVector':"
                        + "{'storageType':'i','pathOrInlineDv':'','sizeInBytes':4294967297,'cardinality':1}}}"
            })
    void aNumberThatIsOutOfRangeIsRefusedAndNotWrapped(String action) throws IOException {
        table(true);
        writeCommit(folder, 4, action);
        assertThatThrownBy(() -> open(folder).checkpoint())
                .isInstanceOf(DamagedTableException.class)
                .hasMessageContainingAll("4.json", "is out of range");
    }

    @Test
    void aFileWhosePartitionValuesDoNotFitTheTableIsNotAddedAgain() throws IOException {
        table(true);
        writeCommit(folder, 4, "{'add':{'path':'d','partitionValues':{'day':'1'},'size':1,'modificationTime':1}}");
        TableLog log = open(folder);
        Commit again = Commit.on(log.latest(), "DELETE").add(log.latest().files());
        assertThatThrownBy(() -> Transaction.commit(log, again))
                .isInstanceOf(DamagedTableException.class)
                .hasMessageContainingAll("d has values for [day]", "is partitioned by []");
    }

    @Test
    void aChecksumWhoseCommitIsGoneIsNamedWithTheWayOut() throws IOException {
        table(true);
        Files.delete(logFile(folder, 3, "json"));
        assertThatThrownBy(() -> open(folder).latest()).hasMessageContainingAll("version 3", "commit is gone", ".crc");

        Files.delete(logFile(folder, 3, "crc"));
        assertThat(paths(open(folder).latest())).containsExactly("a", "b");
    }

    private static void cut(Path file) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    }

    private void cleanUp() {
        new TableLog(
                        Storage.at(folder.toString()),
                        Clock.offset(Clock.systemUTC(), Duration.ofDays(40)),
                        Resources::defaults)
                .checkpoint();
    }

    private static void assertRefused(ThrowingCallable call, Path file) {
        assertThatThrownBy(call)
                .isInstanceOf(DamagedTableException.class)
                .hasMessageContaining(file.getFileName().toString());
    }

    @Test
    void aCommitThatIsCutAtALineIsRefusedWithNoChecksumAtAll() throws IOException {
        table(true);
        for (int version = 0; version <= 3; version++) {
            Files.delete(logFile(folder, version, "crc"));
        }
        Path commit = logFile(folder, 3, "json");
        Files.write(commit, Files.readAllLines(commit).subList(0, 1));
        assertThatThrownBy(() -> open(folder).latest())
                .hasMessageContaining("0003.json is damaged: it has 1 of the 2 actions");
    }

    @Test
    void theHistoryDoesNotShowTheStamp() throws IOException {
        table(true);
        assertThat(logFile(folder, 3, "json")).content().contains("siltCommit");
        assertThat(open(folder).history(1).get(0).info().fields()).doesNotContainKey("siltCommit");
    }

    @ParameterizedTest
    @CsvSource({"true,cut", "true,swapped", "true,zeroed", "false,cut"})
    void noAppendIsAcknowledgedOnTopOfADamagedCommit(boolean identified, String damage) throws IOException {
        table(identified);
        Path commit = logFile(folder, 2, "json");
        switch (damage) {
            case "cut" -> cut(commit);
            case "zeroed" -> Files.write(commit, new byte[(int) Files.size(commit)]);
            default -> Files.write(commit, Files.readAllBytes(logFile(folder, 1, "json")));
        }
        Files.setLastModifiedTime(commit, FileTime.from(Instant.now().plusSeconds(1)));
        assertRefused(() -> append(open(folder), "d"), commit);
        assertThat(logFile(folder, 4, "json")).doesNotExist();
    }

    @Test
    void anOpenHandleStopsCommittingOnceItHasMetTheDamage() throws IOException {
        TableLog log = table(true);
        cut(logFile(folder, 2, "json"));
        assertRefused(log::checkpoint, logFile(folder, 2, "json"));
        assertRefused(() -> append(log, "d"), logFile(folder, 2, "json"));
    }

    @Test
    void noAppendIsAcknowledgedOnTopOfACutCheckpointThatNothingCanReplace() throws IOException {
        table(true);
        cleanUp();
        append(open(folder), "d");
        Path checkpoint = logFile(folder, 3, "checkpoint.parquet");
        cut(checkpoint);
        assertRefused(() -> open(folder).latest().files(), checkpoint);
        assertRefused(() -> append(open(folder), "e"), checkpoint);

        Files.delete(checkpoint);
        assertRefused(() -> append(open(folder), "e"), checkpoint);
    }

    @Test
    void aCutCheckpointIsReadAroundAndThenWrittenAnew() throws IOException {
        table(true).checkpoint();
        cut(logFile(folder, 3, "checkpoint.parquet"));
        assertThat(paths(open(folder).latest())).containsExactly("a", "b", "c");

        cleanUp();
        assertThat(logFile(folder, 0, "json")).doesNotExist();
        assertThat(paths(open(folder).latest())).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOpenHandleDoesNotCommitIntoAGap(boolean listsFromName) throws IOException {
        TableLog other = createTable(folder);
        ManualClock clock = new ManualClock();
        TableLog log = new TableLog(new FaultyStorage(other.storage(), listsFromName), clock, Resources::defaults);
        TableState seen = log.latest();
        append(other, "a");
        append(other, "b");
        Path missing = logFile(folder, 1, "json");
        Files.delete(missing);
        Files.delete(logFile(folder, 1, "crc"));

        assertRefused(() -> append(log, "mine"), missing);
        clock.advance(Duration.ofMinutes(1));
        assertRefused(() -> Transaction.commit(log, Commit.on(seen, "WRITE").add(LogFixture.files("mine"))), missing);
        assertThat(missing).doesNotExist();
    }

    @Test
    void theChecksCostTheFirstCommitOfAProcessNoReadOfTheLogEvenInACopy(@TempDir Path copy) throws IOException {
        table(true).checkpoint();
        append(open(folder), "d");
        append(open(folder), "e");
        Files.createDirectory(copy.resolve("_delta_log"));
        try (Stream<Path> files = Files.list(folder.resolve("_delta_log"))) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.copy(file, copy.resolve(folder.relativize(file)));
            }
        }
        for (Path table : List.of(folder, copy)) {
            FaultyStorage storage = FaultyStorage.over(table);
            append(new TableLog(storage), "f");
            assertThat(storage.takeRequests())
                    .map(FaultyStorage.Request::path)
                    .noneMatch(path -> path.endsWith(".parquet") || path.endsWith("4.json"));
        }
    }

    @Test
    void anAddAndARemoveOfOneFileInKernelsCheckpointAreReconciled() throws IOException {
        TableLog log = createTable(folder);
        TableState first = append(log, "a");
        TableState second =
                Transaction.commit(log, LogFixture.overwrite(first, "b")).state();
        Transaction.commit(
                log, Commit.on(second, "RESTORE").remove(second.files()).add(first.files()));
        Engine engine = SiltEngine.create();
        TableManager.loadSnapshot(folder.toString()).build(engine).writeCheckpoint(engine);
        assertThat(removesIn(3)).containsExactlyInAnyOrder("a", "b");

        append(log, "c");
        log.checkpoint();
        assertThat(removesIn(4)).containsExactly("b");
        assertThat(paths(open(folder).latest())).containsExactly("a", "c");
    }

    private List<Object> removesIn(long version) throws IOException {
        try (Resources resources = Resources.defaults();
                ParquetReader reader = ParquetReader.open(
                        new LocalInputFile(logFile(folder, version, "checkpoint.parquet")), resources)) {
            Vector paths = ColumnPath.of("remove", "path").in(reader.next());
            return IntStream.range(0, paths.size())
                    .mapToObj(paths::get)
                    .filter(Objects::nonNull)
                    .toList();
        }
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
        table(false);
        addAgain(4);
        append(open(folder), "d");
        Path commit = logFile(folder, 2, "json");
        Files.write(commit, Files.readAllLines(commit).subList(0, 1));

        assertThatThrownBy(() -> open(folder).latest().files()).hasMessageContaining("is damaged");
    }
}
