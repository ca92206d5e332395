package dev.silt.table.log;

import static dev.silt.table.testing.LogFixture.logFile;
import static dev.silt.table.testing.LogFixture.open;
import static dev.silt.table.testing.LogFixture.writeCommit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ScanPlan;
import dev.silt.table.scan.TableScan;
import dev.silt.table.sql.Sql;
import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log with a commit that is too large to hold, and a checkpoint of three row groups. */
class LargeLogTest {
    private static final int FILES = 70_000;
    private static final int FILES_PER_PARTITION = 1000;
    private static final List<DataFile> ALL =
            IntStream.range(0, FILES).mapToObj(LargeLogTest::file).toList();

    @TempDir
    static Path original;

    @TempDir
    Path folder;

    @BeforeAll
    static void createTable() {
        TableLog log = open(original);
        TableState empty = Transaction.commit(
                        log,
                        Commit.create(
                                TableMetadata.create(LogFixture.SCHEMA, List.of("name"), Map.of(), 0), "CREATE TABLE"))
                .state();
        Transaction.commit(log, Commit.on(empty, "WRITE").add(ALL));
        log.checkpoint();
    }

    @BeforeEach
    void copyTable() throws IOException {
        Path log = Files.createDirectory(folder.resolve("_delta_log"));
        try (Stream<Path> files = Files.list(original.resolve("_delta_log"))) {
            for (Path file : files.toList()) {
                Files.copy(file, log.resolve(file.getFileName()));
            }
        }
        assertThat(Files.size(checkpoint())).isGreaterThan(StoredCommit.LARGE_BYTES);
    }

    @Test
    void aPartitionIsPlannedWithTheCommitsAfterTheCheckpoint() {
        TableLog log = open(folder);
        DataFile added = DataFile.of("new", Map.of("name", "7"), 5, 1, null);
        List<DataFile> removed = new ArrayList<>(partition(30));
        removed.add(ALL.get(7000));
        Transaction.commit(log, Commit.on(log.latest(), "WRITE").remove(removed).add(List.of(added)));

        try (ScanPlan plan = plan("name = '7'")) {
            assertThat(plan.files().subList(0, 999)).isEqualTo(partition(7).subList(1, 1000));
            assertThat(plan.files()).hasSize(1000).endsWith(added);
            assertThat(plan.allFiles()).isEqualTo(FILES - 1000);
            assertThat(plan.allPartitions()).isEqualTo(69);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRowGroupsOfOtherPartitionsAreNotRead(boolean indexIsSound) throws IOException {
        garbleTheMiddleOfTheCheckpoint();
        deleteAll(logFile(folder, 0, "json"), logFile(folder, 0, "crc"));
        if (!indexIsSound) {
            // Were this index believed, partition 1 would be missed. Without one, the row groups are probed.
            String bytes = Files.readString(checkpoint(), StandardCharsets.ISO_8859_1);
            assertThat(bytes).containsOnlyOnce("{\"name\":\"1\"}");
            Files.writeString(
                    checkpoint(), bytes.replace("{\"name\":\"1\"}", "{\"name\":\"9\"}"), StandardCharsets.ISO_8859_1);
        }

        assertThat(plan("name = '1'").files()).isEqualTo(partition(1));
        assertThatThrownBy(() -> plan("true")).isInstanceOf(DamagedTableException.class);
    }

    @Test
    void statisticsAreReadOnlyWhereTheyAreUsed() {
        TableLog log = open(folder);
        TableScan scan = new TableScan(log.latest().metadata(), log.storage(), null, Sql.expression("name = '9'"));

        assertThat(scan.plan(log.latest()).files())
                .isEqualTo(partition(9).stream()
                        .map(file -> file.withStatistics(null))
                        .toList());
        try (Resources resources = Resources.defaults()) {
            assertThat(scan.count(log.latest(), resources)).isEqualTo(FILES_PER_PARTITION);
        }
    }

    @Test
    void aCheckpointThatProvesDamagedHalfwayGivesNoFileTwice() throws IOException {
        garbleTheMiddleOfTheCheckpoint();

        try (ScanPlan plan = plan("true")) {
            assertThat(plan.files()).map(file -> file.withDataChange(false)).isEqualTo(files(0, FILES));
        }
    }

    @Test
    void nothingIsCommittedOnALargeCheckpointThatCannotBeRead() throws IOException {
        garbleTheMiddleOfTheCheckpoint();
        deleteAll(logFile(folder, 0, "json"), logFile(folder, 0, "crc"), logFile(folder, 1, "crc"));
        TableLog log = open(folder);

        assertThatThrownBy(() ->
                        Transaction.commit(log, Commit.on(log.latest(), "WRITE").add(List.of(file(FILES)))))
                .isInstanceOf(DamagedTableException.class);
        assertThat(logFile(folder, 2, "json")).doesNotExist();
    }

    @Test
    void aCutCommitIsNoticedByAReadOfAnotherPartition() throws IOException {
        String info = "{'commitInfo':{'operation':'WRITE'}}";
        writeCommit(folder, 2, info, add("a"), add("b"));
        TableLog log = open(folder);
        Transaction.commit(log, Commit.on(log.latest(), "WRITE").add(List.of(file(FILES))));
        writeCommit(folder, 2, info, add("a"));

        assertThatThrownBy(() -> plan("name = '7'"))
                .isInstanceOf(DamagedTableException.class)
                .hasMessageContaining("cut short or changed");
    }

    @Test
    void aRemoveWithoutPartitionValuesCounts() throws IOException {
        writeCommit(folder, 2, "{'remove':{'path':'" + ALL.get(0).path() + "','dataChange':true}}");

        assertThat(plan("name = '40'").allFiles()).isEqualTo(FILES - 1);
        assertThat(plan("name = '0'").files()).isEqualTo(files(1, 1000));
    }

    @Test
    void aFilterThatFailsIsNotBlamedOnTheCheckpoint() {
        TableLog log = open(folder);
        TableScan scan = scan(log, "1 / (cast(name AS INT) - 30) > 5");

        assertThatThrownBy(() -> scan.plan(log.latest()))
                .hasMessageContaining("zero")
                .hasMessageNotContaining("checkpoint");
        assertThat(log.unusableCheckpoints().problem(log.folder().status(LogFolder.checkpoint(1))))
                .isNull();
    }

    @Test
    void aLargeCommitThatIsCutOrGarbledIsRefused() throws IOException {
        deleteAll(
                checkpoint(),
                folder.resolve(LogFolder.LAST_CHECKPOINT),
                logFile(folder, 0, "crc"),
                logFile(folder, 1, "crc"));
        List<String> lines = Files.readAllLines(logFile(folder, 1, "json"));

        Files.write(logFile(folder, 1, "json"), lines.subList(0, FILES));
        assertThatThrownBy(() -> open(folder).latest()).hasMessageContaining("it has 70000 of the 70001 actions");

        lines.set(30_000, "{\"add\":?}");
        Files.write(logFile(folder, 1, "json"), lines);
        assertThatThrownBy(() -> open(folder).latest()).hasMessageContaining("line 30001 is not valid JSON");
    }

    @Test
    void aLargeCommitIsFollowedFromAnEarlierChecksum() throws IOException {
        deleteAll(checkpoint(), folder.resolve(LogFolder.LAST_CHECKPOINT), logFile(folder, 1, "crc"));

        assertThat(open(folder).latest().summary().totals())
                .isEqualTo(new Summary.Totals(FILES, DataFile.totalSize(ALL)));
    }

    @Test
    void aListThatSpillsKeepsItsOrderAndItsFields() {
        DataFile rare = ALL.get(0)
                .withTags(Map.of("key", "välue"))
                .withRowIds(3, 4)
                .withClusteringProvider("liquid")
                .withDeletionVector(new DeletionVector("u", "ab", 1, 2, 3), null);
        try (FileList list = new FileList(100_000, () -> folder)) {
            list.prepend(ALL.subList(4900, 5000));
            list.prepend(ALL.subList(100, 4900));
            list.prepend(ALL.subList(0, 100));
            list.prepend(List.of(rare));

            List<List<DataFile>> shares = new ArrayList<>();
            list.forEachShare(shares::add);
            assertThat(shares).hasSizeGreaterThan(10);
            assertThat(shares.stream().flatMap(List::stream).skip(1).toList()).isEqualTo(ALL.subList(0, 5000));
            assertThat(list.get(0)).isEqualTo(rare);
        }
    }

    @Test
    void aLargeSetOfKeysHasExactlyThoseAdded() {
        FileKeySet keys = new FileKeySet();

        assertThat(ALL.stream().filter(file -> keys.add(file.key()))).hasSize(FILES);
        assertThat(ALL).noneMatch(file -> keys.add(file.key())).allMatch(file -> keys.contains(file.key()));
        assertThat(ALL).noneMatch(file -> keys.contains(new FileKey(file.path(), "uab@1")));
    }

    /** Random digits make the checkpoint large. */
    private static DataFile file(int number) {
        byte[] noise = new byte[64];
        new Random(number).nextBytes(noise);
        String statistics = "{\"numRecords\":1,\"noise\":\"" + HexFormat.of().formatHex(noise) + "\"}";
        return DataFile.of("file-" + number, Map.of("name", "" + number / FILES_PER_PARTITION), number, 1, statistics);
    }

    /** As a checkpoint has them. */
    private static List<DataFile> files(int from, int to) {
        return ALL.subList(from, to).stream()
                .map(file -> file.withDataChange(false))
                .toList();
    }

    private static List<DataFile> partition(int number) {
        return files(number * FILES_PER_PARTITION, (number + 1) * FILES_PER_PARTITION);
    }

    private static String add(String path) {
        return "{'add':{'path':'" + path
                + "','partitionValues':{'name':'x'},'size':1,'modificationTime':1,'dataChange':true}}";
    }

    private static TableScan scan(TableLog log, String filter) {
        // The condition on a row makes it read the statistics.
        return new TableScan(log.latest().metadata(), log.storage(), null, Sql.expression(filter + " AND id > 0"));
    }

    private static void deleteAll(Path... files) throws IOException {
        for (Path file : files) {
            Files.delete(file);
        }
    }

    private ScanPlan plan(String filter) {
        TableLog log = open(folder);
        return scan(log, filter).plan(log.latest());
    }

    private Path checkpoint() {
        return logFile(folder, 1, "checkpoint.parquet");
    }

    private void garbleTheMiddleOfTheCheckpoint() throws IOException {
        byte[] bytes = Files.readAllBytes(checkpoint());
        Arrays.fill(bytes, bytes.length / 3 * 2, bytes.length / 3 * 2 + 1000, (byte) 0);
        Files.write(checkpoint(), bytes);
    }
}
