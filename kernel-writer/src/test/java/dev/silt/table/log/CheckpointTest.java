package dev.silt.table.log;

import static dev.silt.table.testing.LogFixture.append;
import static dev.silt.table.testing.LogFixture.createTable;
import static dev.silt.table.testing.LogFixture.files;
import static dev.silt.table.testing.LogFixture.logFile;
import static dev.silt.table.testing.LogFixture.logFiles;
import static dev.silt.table.testing.LogFixture.open;
import static dev.silt.table.testing.LogFixture.overwrite;
import static dev.silt.table.testing.LogFixture.paths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    @TempDir
    Path folder;

    @Test
    void isWrittenAtTheTablesInterval() throws IOException {
        TableLog log = createTable(folder, "delta.checkpointInterval", "3");
        for (int i = 1; i <= 7; i++) {
            append(log, "f" + i);
        }
        assertThat(logFiles(folder))
                .filteredOn(name -> name.endsWith(".parquet"))
                .containsExactly("3.checkpoint.parquet", "6.checkpoint.parquet");
        assertThat(folder.resolve("_delta_log/_last_checkpoint"))
                .hasContent("{\"version\":6,\"size\":8,\"sizeInBytes\":"
                        + Files.size(logFile(folder, 6, "checkpoint.parquet")) + ",\"numOfAddFiles\":6}");
        assertThat(paths(open(folder).latest())).containsExactly("f1", "f2", "f3", "f4", "f5", "f6", "f7");
    }

    @Test
    void holdsOnlyTheNewestActionOfARestoredFile() throws IOException {
        TableLog log = createTable(folder);
        TableState first = append(log, "a");
        TableState second = Transaction.commit(log, overwrite(first, "b")).state();
        Transaction.commit(
                log, Commit.on(second, "RESTORE").remove(second.files()).add(first.files()));
        log.checkpoint();

        assertThat(column(3, "add")).map(add -> (Object) add.get("path")).containsExactly("a");
        assertThat(column(3, "remove"))
                .map(remove -> (Object) remove.get("path"))
                .containsExactly("b");
    }

    @Test
    void keepsTombstonesAcrossCheckpointsUntilTheyExpire() {
        TableLog log = createTable(folder);
        Transaction.commit(log, overwrite(append(log, "a"), "b"));
        log.checkpoint();
        append(log, "c");
        log.checkpoint();
        assertThat(open(folder).latest().inForce(RemovedFile.class))
                .map(RemovedFile::path)
                .containsExactly("a");

        append(log, "d");
        later(Duration.ofDays(8)).checkpoint();
        assertThat(open(folder).latest().inForce(RemovedFile.class)).isEmpty();
    }

    @Test
    void keepsEveryFieldOfAFileAndTheApplicationsAndDomains() throws IOException {
        TableLog log = createTable(folder);
        String statistics = "{\"numRecords\":9,\"maxValues\":{\"id\":12345678901234567890123456789012345678}}";
        DeletionVector vector = new DeletionVector("u", "ab^-aqEH.-t@S}K{vb[*k^", 4, 40, 6);
        DataFile file = new DataFile(
                "a%20b", Map.of(), 5, 6, false, statistics, Map.of("ZCUBE_ID", "z"), vector, 7L, 8L, "liquid");
        DomainMetadata domain = new DomainMetadata("kept", "{}", false);
        Transaction.commit(
                log,
                Commit.on(log.latest(), "WRITE")
                        .add(List.of(file))
                        .transaction("job", 4)
                        .domain(domain)
                        .domain(new DomainMetadata("dropped", "{}", false)));
        log.checkpoint();
        Transaction.commit(log, Commit.on(log.latest(), "WRITE").domain(new DomainMetadata("dropped", "{}", true)));
        log.checkpoint();
        Files.delete(logFile(folder, 2, "crc"));

        TableState state = open(folder).latest();
        assertThat(state.files()).containsExactly(file);
        assertThat(state.appVersion("job")).hasValue(4);
        assertThat(state.domains()).isEqualTo(Map.of("kept", domain));
        assertThat(state.metadata()).isEqualTo(log.latest().metadata());
        assertThat(state.protocol()).isEqualTo(log.latest().protocol());
    }

    @Test
    void hasNoFeatureListsAtTheBasicProtocolAndSparksFieldOrder() throws IOException {
        createTable(folder).checkpoint();
        Map<?, ?> protocol = column(0, "protocol").get(0);
        assertThat(new ArrayList<Object>(protocol.values())).containsExactly(1, 2, null, null);
        assertThat(read(0).get(0).keySet())
                .containsExactly("txn", "add", "remove", "metaData", "protocol", "domainMetadata");
    }

    @Test
    void streamsMoreFilesThanOneBatchHolds() {
        TableLog log = createTable(folder);
        String[] names = IntStream.range(0, 9000).mapToObj(i -> "f" + i).toArray(String[]::new);
        append(log, names);
        log.checkpoint();
        assertThat(paths(open(folder).latest())).isEqualTo(List.of(names));
    }

    @Test
    void isWrittenForATableWithAConstraint() throws IOException {
        TableLog log = createTable(folder);
        TableMetadata constrained = log.latest().metadata().withConfiguration(Map.of("delta.constraints.c", "id > 0"));
        Files.write(
                logFile(folder, 1, "json"),
                new LogEntry(1, List.of(new TableProtocol(1, 3, List.of(), List.of()), constrained)).toJson());
        assertThat(log.checkpoint()).isEqualTo(1);
        assertThat(logFile(folder, 1, "checkpoint.parquet")).exists();
    }

    @Test
    void cleanUpLeavesATableThatOpensAndNoOldChecksum() throws IOException {
        TableLog log = createTable(folder, "delta.logRetentionDuration", "interval 1 second");
        append(log, "a");
        log.checkpoint();
        append(log, "b");
        later(Duration.ofSeconds(5)).checkpoint();

        assertThat(logFiles(folder)).containsExactly("2.checkpoint.parquet", "2.crc", "2.json", "_last_checkpoint");
        assertThat(paths(open(folder).latest())).containsExactly("a", "b");
        assertThatThrownBy(() -> log.at(1))
                .isInstanceOf(SiltException.class)
                .hasMessageContainingAll("Version 1", "is gone", "Versions 2 to 2");
    }

    @Test
    void cleanUpKeepsTheVersionThatWasCurrentAtTheStartOfTheRetention() throws IOException {
        TableLog log = createTable(folder, "delta.checkpointInterval", "2");
        for (int i = 1; i <= 5; i++) {
            append(log, "f" + i);
        }
        for (int version = 0; version <= 3; version++) {
            Files.setLastModifiedTime(
                    logFile(folder, version, "json"),
                    FileTime.from(Instant.now().minus(Duration.ofDays(40 - version))));
        }
        append(log, "f6");

        assertThat(logFiles(folder).get(0)).isEqualTo("2.checkpoint.parquet");
        assertThat(paths(log.at(Instant.now().minus(Duration.ofDays(29))))).containsExactly("f1", "f2", "f3");
    }

    @Test
    void cleanUpDeletesNothingWhenItIsOffOrTheCheckpointIsDamaged() throws IOException {
        TableLog log = createTable(folder, "delta.enableExpiredLogCleanup", "false");
        append(log, "a");
        later(Duration.ofDays(90)).checkpoint();
        assertThat(logFile(folder, 0, "json")).exists();

        Transaction.commit(
                log,
                Commit.on(log.latest(), "WRITE")
                        .metadata(log.latest().metadata().withConfiguration(Map.of()))
                        .add(files("b")));
        Files.writeString(logFile(folder, 2, "checkpoint.parquet"), "cut short");
        Files.setLastModifiedTime(
                logFile(folder, append(log, "c").version(), "json"),
                FileTime.from(Instant.now().plus(Duration.ofDays(89))));
        assertThatThrownBy(() -> later(Duration.ofDays(90)).checkpoint())
                .isInstanceOf(SiltException.class)
                .hasMessageContaining("2.checkpoint.parquet");
        assertThat(logFile(folder, 0, "json")).exists();
    }

    @Test
    void anEmptyOrStaleHintDoesNotStopATableFromOpening() throws IOException {
        TableLog log = createTable(folder);
        append(log, "a");
        for (String hint : List.of(
                "", "{\"vers", "{\"version\":9,\"size\":3}", "{\"version\":" + Long.MAX_VALUE + ",\"size\":3}")) {
            Files.writeString(folder.resolve("_delta_log/_last_checkpoint"), hint);
            assertThat(paths(open(folder).latest())).containsExactly("a");
        }
    }

    private TableLog later(Duration offset) {
        return new TableLog(
                Storage.at(folder.toString()), Clock.offset(Clock.systemUTC(), offset), Resources::defaults);
    }

    private List<Map<?, ?>> column(long version, String name) throws IOException {
        return read(version).stream()
                .<Map<?, ?>>map(row -> (Map<?, ?>) row.get(name))
                .filter(Objects::nonNull)
                .toList();
    }

    private List<Map<String, Object>> read(long version) throws IOException {
        try (Resources resources = Resources.defaults();
                ParquetReader reader = ParquetReader.open(
                        new LocalInputFile(logFile(folder, version, "checkpoint.parquet")), resources)) {
            Batch batch = reader.next();
            return IntStream.range(0, batch.size()).mapToObj(batch::row).toList();
        }
    }
}
