package dev.silt.table.log;

import static dev.silt.table.testing.LogFixture.SCHEMA;
import static dev.silt.table.testing.LogFixture.append;
import static dev.silt.table.testing.LogFixture.createTable;
import static dev.silt.table.testing.LogFixture.drop;
import static dev.silt.table.testing.LogFixture.files;
import static dev.silt.table.testing.LogFixture.logFile;
import static dev.silt.table.testing.LogFixture.open;
import static dev.silt.table.testing.LogFixture.overwrite;
import static dev.silt.table.testing.LogFixture.paths;
import static dev.silt.table.testing.LogFixture.writeCommit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.SiltEngine;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.ManualClock;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableLogTest {
    private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

    @TempDir
    Path folder;

    @Test
    void needsNoHadoop() {
        assertThatThrownBy(() -> Class.forName("org.apache.hadoop.conf.Configuration"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void aFolderOrFileThatIsNoTableSaysSo() throws IOException {
        Path file = Files.writeString(folder.resolve("data.csv"), "a");
        for (Path location : List.of(folder, folder.resolve("missing"), file)) {
            assertThat(open(location).findLatest()).isNull();
            assertThatThrownBy(() -> open(location).at(0))
                    .isInstanceOf(TableNotFoundException.class)
                    .hasMessageContaining(location + " is not a Delta table");
        }
    }

    @Test
    void readsEachVersionAndRefusesOneThatIsNotThereYet() {
        TableLog log = createTable(folder);
        Transaction.commit(log, overwrite(append(log, "a"), "b"));
        assertThat(paths(log.at(0))).isEmpty();
        assertThat(paths(log.at(1))).containsExactly("a");
        assertThat(log.changes(1, 2))
                .map(entry -> entry.actions(RemovedFile.class).size())
                .containsExactly(0, 1);
        for (long version : new long[] {3, 1L << 50, Long.MAX_VALUE}) {
            assertThatThrownBy(() -> log.at(version)).hasMessageContainingAll("does not exist yet", "Versions 0 to 2");
        }
    }

    @Test
    void travelsByFileTimesThatAreMadeToRise() throws IOException {
        TableLog log = createTable(folder);
        append(log, "a");
        append(log, "b");
        int[] minutes = {0, 20, 10};
        for (int version = 0; version < 3; version++) {
            Files.setLastModifiedTime(
                    logFile(folder, version, "json"), FileTime.from(START.plusSeconds(60L * minutes[version])));
        }
        assertThat(log.history(9))
                .map(HistoryEntry::timestamp)
                .containsExactly(START.plusMillis(1_200_001), START.plusSeconds(1200), START);
        assertThat(log.at(START.plusSeconds(1199)).version()).isZero();
        assertThat(log.at(START.plusSeconds(1200)).version()).isEqualTo(1);
        assertThat(log.at(START.plusSeconds(9999)).version()).isEqualTo(2);
        assertThatThrownBy(() -> log.at(START.minusMillis(1))).hasMessageContaining("version 0, from " + START);
        assertThatThrownBy(() -> log.at(Instant.MAX)).hasMessageContaining("in the future");
    }

    @Test
    void travelsByInCommitTimestampsFromWhereTheyStart() throws IOException {
        createTable(folder);
        ManualClock clock = new ManualClock();
        clock.advance(Duration.ofHours(1));
        TableLog log = new TableLog(Storage.at(folder.toString()), clock, Resources::defaults);
        TableMetadata enabled =
                log.latest().metadata().withConfiguration(Map.of("delta.enableInCommitTimestamps", "true"));
        Transaction.commit(log, Commit.on(log.latest(), "SET TBLPROPERTIES").metadata(enabled));
        append(log, "a");
        Files.setLastModifiedTime(logFile(folder, 2, "json"), FileTime.from(START));

        assertThat(log.history(2))
                .map(HistoryEntry::timestamp)
                .containsExactly(clock.instant().plusMillis(1), clock.instant());
        assertThat(log.at(clock.instant().minusMillis(1)).version()).isZero();
        assertThat(log.at(clock.instant()).version()).isEqualTo(1);
        assertThat(log.latest().metadata().properties().firstInCommitTimestampVersion())
                .isEqualTo(1);
    }

    @Test
    void showsAnyWritersHistory() throws IOException {
        TableLog log = createTable(folder);
        writeCommit(
                folder,
                1,
                "{'commitInfo':{'operation':'X','operationParameters':{'n':1,'by':['a']}}}",
                "",
                "{'future':{}}");
        writeCommit(folder, 2, "{'txn':{'appId':'a','version':1}}");
        assertThat(log.history(2))
                .map(entry -> entry.info().parameters())
                .containsExactly(Map.of(), Map.of("n", "1", "by", "[\"a\"]"));
    }

    @Test
    void aDamagedOrMissingCommitIsNamed() throws IOException {
        TableLog log = createTable(folder);
        writeCommit(folder, 1, "{'txn':{'appId':'a','version':1}}", "{'add':{'path");
        assertThatThrownBy(log::latest).hasMessageContainingAll("0001.json is damaged", "line 2");
        assertThatThrownBy(open(folder)::latest).hasMessageContainingAll("0001.json is damaged", "line 2");
        writeCommit(folder, 1, "{'add':{'path':'a'}}");
        assertThatThrownBy(open(folder)::latest).hasMessageContainingAll("0001.json is damaged", "\"size\" is missing");
        Files.move(logFile(folder, 1, "json"), logFile(folder, 2, "json"));
        assertThatThrownBy(open(folder)::latest)
                .isInstanceOf(SiltException.class)
                .hasMessageContainingAll(folder.toString(), "0001.json is missing");
    }

    @Test
    void theChecksumFollowsASchemaChangeAndKernelReadsIt() {
        TableLog log = createTable(folder);
        append(log, "a", "b");
        StructType wider = SCHEMA.add("extra", DateType.DATE);
        Transaction.commit(
                log,
                overwrite(log.latest(), "c")
                        .metadata(log.latest().metadata().withSchema(wider))
                        .transaction("job", 1));

        Engine engine = SiltEngine.create();
        var snapshot = (io.delta.kernel.internal.SnapshotImpl)
                io.delta.kernel.TableManager.loadSnapshot(folder.toString()).build(engine);
        var checksum = snapshot.getCurrentCrcInfo().orElseThrow();
        assertThat(checksum.getMetadata().getSchema()).isEqualTo(wider);
        assertThat(List.of(checksum.getNumFiles(), checksum.getTableSizeBytes()))
                .containsExactly(1L, 100L);
    }

    @Test
    void opensFromTheChecksumWithoutAReplayAndWithoutItToo() throws IOException {
        TableLog log = createTable(folder);
        Transaction.commit(
                log, Commit.on(append(log, "a"), "WRITE").add(files("b")).transaction("job", 7));
        FaultyStorage storage = FaultyStorage.over(folder);
        assertThat(new TableLog(storage).latest().appVersion("job")).hasValue(7);
        assertThat(storage.takeRequests())
                .noneMatch(
                        request -> request.verb() == Verb.READ && request.path().endsWith(".json"));

        Files.writeString(logFile(folder, 2, "crc"), "");
        assertThat(open(folder).latest().appVersion("job")).hasValue(7);
        assertThat(open(folder).latest().sizeInBytes()).isEqualTo(200);
    }

    @Test
    void aChecksumThatOutlivedItsCommitIsIgnored() throws IOException {
        append(createTable(folder), "a");
        Files.setLastModifiedTime(logFile(folder, 1, "crc"), FileTime.from(START));
        writeCommit(folder, 1, "{'txn':{'appId':'job','version':1}}");
        assertThat(open(folder).latest().fileCount()).isZero();

        Files.delete(logFile(folder, 0, "json"));
        Files.delete(logFile(folder, 1, "json"));
        assertThat(open(folder).findLatest()).isNull();
    }

    @Test
    void aFileThatIsAddedAgainIsCountedOnce() throws IOException {
        TableLog log = createTable(folder);
        append(log, "a");
        writeCommit(
                folder,
                2,
                "{'commitInfo':{'operation':'COMPUTE STATS'}}",
                "{'add':{'path':'a','size':100,'modificationTime':1,'dataChange':false}}");
        append(log, "b");
        assertThat(open(folder).latest().fileCount()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeptLogReadsOnlyNewCommitsAndNoticesANewTable(boolean listsFromName) throws IOException {
        TableLog other = createTable(folder);
        append(other, "a");
        FaultyStorage storage = new FaultyStorage(other.storage(), listsFromName);
        TableLog log = new TableLog(storage);
        TableState unread = log.at(1);
        assertThat(paths(log.latest())).containsExactly("a");
        Transaction.commit(other, overwrite(other.latest(), "b", "c"));
        storage.takeRequests();
        assertThat(paths(log.latest())).containsExactly("b", "c");
        assertThat(storage.takeRequests())
                .filteredOn(request -> request.verb() == Verb.READ)
                .hasSize(1);

        drop(folder.resolve("_delta_log"));
        other = createTable(folder);
        append(other, "x");
        append(other, "y");
        assertThat(paths(log.latest())).containsExactly("x", "y");
        assertThatThrownBy(unread::files).hasMessageContaining("another was created");
    }

    @Test
    void keptAndNewLogsAgreeWithAModelAtEveryVersion() {
        Random random = new Random(7);
        TableLog log = createTable(folder, "delta.checkpointInterval", "4");
        List<List<String>> versions = new ArrayList<>(List.of(List.of()));
        for (int step = 0; step < 60; step++) {
            TableState base = log.latest();
            List<String> next = new ArrayList<>(versions.get(step));
            List<DataFile> removed =
                    base.files().stream().filter(file -> random.nextInt(4) == 0).toList();
            String added = "f" + random.nextInt(12);
            Commit commit =
                    Commit.on(base, random.nextBoolean() ? "WRITE" : "RESTORE").remove(removed);
            if (!next.contains(added)) {
                commit.add(files(added));
                next.add(added);
            }
            removed.forEach(file -> next.remove(file.path()));
            assertThat(paths(Transaction.commit(log, commit).state())).isEqualTo(next);
            versions.add(next);
        }
        for (int version = 0; version < versions.size(); version++) {
            TableState state = open(folder).at(version);
            assertThat(paths(state)).isEqualTo(versions.get(version));
            assertThat(state.sizeInBytes())
                    .isEqualTo(100L * versions.get(version).size());
        }
    }
}
