package dev.silt.compaction.vacuum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.compaction.restore.Restore;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.LogFixture;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VacuumTest {
    private final ManualClock clock = new ManualClock();
    private final SiltContext context = SiltContext.defaults().withClock(clock);

    @TempDir
    Path temporary;

    private Path folder() {
        return temporary.resolve("table");
    }

    private DeltaTable create(String... properties) {
        CreateBuilder builder =
                DeltaTable.create(folder().toString(), "id BIGINT, _p STRING").context(context);
        for (int i = 0; i < properties.length; i += 2) {
            builder.property(properties[i], properties[i + 1]);
        }
        return builder.partitionBy("_p").run();
    }

    private static List<Map<String, Object>> row(long id) {
        return List.of(Map.of("id", id, "_p", "a b"));
    }

    private static List<Object> ids(Snapshot snapshot) {
        try (Stream<Map<String, Object>> rows = snapshot.scan().maps()) {
            return rows.map(row -> row.get("id")).toList();
        }
    }

    private static String onlyFile(DeltaTable table) {
        return table.snapshot().files().get(0).storagePath();
    }

    private void pass(int days) {
        clock.advance(Duration.ofDays(days));
    }

    private Path touch(String path) throws IOException {
        Path file = folder().resolve(path);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, path);
    }

    private static DataFile named(String logPath, DeletionVector vector) {
        return new DataFile(logPath, Map.of("_p", "x"), 1, 1, true, null, Map.of(), vector, null, null, null);
    }

    private static Commit change(DeltaTable table) {
        return Commit.on(Internals.log(table).latest(), "WRITE");
    }

    /** A table whose version 1 has a file that was removed ten days ago. Returns that file. */
    private String expiredFile(DeltaTable table) {
        table.append(row(1));
        String path = onlyFile(table);
        table.write(row(2)).overwrite().run();
        pass(10);
        return path;
    }

    @Test
    void aFileIsJudgedByWhenItWasRemovedNotByItsAge() {
        DeltaTable table = create();
        table.append(row(1));
        String old = onlyFile(table);
        long size = table.snapshot().files().get(0).size();
        pass(30);
        table.write(row(2)).overwrite().run();
        pass(6);
        assertThat(Vacuum.of(table).run().files()).isEmpty();
        assertThat(ids(table.snapshotAt(1))).containsExactly(1L);

        pass(2);
        assertThat(Vacuum.of(table).dryRun().run())
                .isEqualTo(new VacuumResult(
                        new VacuumResult.Counts(2, Duration.ofDays(7), true, List.of(old), size, 0, List.of())));
        assertThat(folder().resolve(old)).exists();
        assertThat(Vacuum.of(table).run().files()).containsExactly(old);
        assertThat(folder().resolve(old)).doesNotExist();
        assertThat(ids(table.snapshot())).containsExactly(2L);
    }

    @Test
    void aShortRetentionNeedsForceAndThenEmptiesAnEscapedPartition() {
        DeltaTable table = create();
        table.append(row(1));
        Path old = folder().resolve(onlyFile(table));
        table.write(row(2)).overwritePartitions().run();
        pass(1);
        assertThatThrownBy(() -> Vacuum.of(table).retain(Duration.ZERO).run())
                .hasMessageContainingAll("0 h is under the 168 h", "force()", "Nothing was deleted.");
        assertThat(old).exists();
        Vacuum.of(table).retain(Duration.ZERO).force().run();
        assertThat(old).doesNotExist();
        assertThat(ids(table.snapshot())).containsExactly(2L);
    }

    @Test
    void oldOrphansAndEmptyFoldersGoWhileYoungOnesStay() throws IOException {
        DeltaTable table = create();
        touch("_p=crashed/a.parquet");
        touch("_change_data/b.parquet");
        Files.createDirectories(folder().resolve("_p=empty/q=deeper"));
        pass(8);
        Path young = Files.setLastModifiedTime(touch("young.parquet"), FileTime.from(clock.instant()));
        assertThat(Vacuum.of(table).run().files()).containsExactly("_change_data/b.parquet", "_p=crashed/a.parquet");
        try (Stream<Path> left = Files.list(folder())) {
            assertThat(left).containsExactlyInAnyOrder(young, folder().resolve("_delta_log"));
        }
    }

    @Test
    void filesThatAreNotTheTablesAreLeftAndListed() throws IOException {
        DeltaTable table = create();
        String id = UUID.randomUUID().toString();
        List<String> orphans = List.of(
                "part-0.snappy.parquet",
                "_p=x/part-1.parquet#1",
                "_p=x/part-2.parquet." + id + ".tmp",
                "_change_data/_p=x/cdc-0.parquet",
                "Zq/part-" + id + ".parquet",
                "deletion_vector_" + id + ".bin");
        List<String> own = List.of(
                "README.md",
                "_p=x/notes.txt",
                "backup/part-" + id + ".parquet",
                "data.parquet.bak",
                "draft.tmp",
                "model.bin",
                "v1/data.parquet",
                "young.csv");
        for (String path : Stream.concat(orphans.stream(), own.stream()).toList()) {
            touch(path);
        }
        Path empty = Files.createDirectories(folder().resolve("inbox"));
        pass(8);
        Files.setLastModifiedTime(folder().resolve("young.csv"), FileTime.from(clock.instant()));

        for (Vacuum vacuum : List.of(Vacuum.of(table).dryRun(), Vacuum.of(table))) {
            VacuumResult result = vacuum.run();
            assertThat(result.files()).containsExactlyInAnyOrderElementsOf(orphans);
            assertThat(result.otherFiles()).isEqualTo(own);
        }
        assertThat(own).allSatisfy(path -> assertThat(folder().resolve(path)).exists());
        assertThat(empty).exists();
    }

    @Test
    void aFileOfAnyNameGoesIfACommitNamedItThoughItsTombstoneHasExpired() throws IOException {
        DeltaTable table = create();
        for (String path : List.of("hive/000000_0", "hive/000001_0", "hive/live", "README")) {
            touch(path);
        }
        Transaction.commit(Internals.log(table), change(table).add(List.of(named("hive/live", null))));
        for (String path : List.of("hive/000000_0", "hive/000001_0")) {
            table.checkpoint();
            Transaction.commit(Internals.log(table), change(table).add(List.of(named(path, null))));
            Transaction.commit(Internals.log(table), change(table).remove(List.of(named(path, null))));
            pass(8);
        }
        assertThat(Internals.log(table).latest().inForce(RemovedFile.class)).hasSize(1);

        VacuumResult result = Vacuum.of(table).run();
        assertThat(result.files()).containsExactly("hive/000000_0", "hive/000001_0");
        assertThat(result.otherFiles()).containsExactly("README");
    }

    @Test
    void nestedTablesHiddenNamesAndLinksAreLeftAlone() throws IOException {
        DeltaTable table = create();
        DeltaTable nested = DeltaTable.at(folder().resolve("_p=x/inner").toString());
        nested.append(List.of(Map.of("id", 7L)));
        List<Path> kept = new ArrayList<>();
        for (String path : List.of("_SUCCESS", ".a.crc", "_checkpoints/0", "_q=1/a", "a/.git/b", "metadata/v1.json")) {
            kept.add(touch(path));
        }
        Path outside = Files.createDirectories(temporary.resolve("outside/empty"));
        kept.add(outside);
        kept.add(Files.writeString(outside.resolveSibling("precious"), "x"));
        kept.add(Files.createSymbolicLink(folder().resolve("folder"), outside.getParent()));
        kept.add(Files.createSymbolicLink(folder().resolve("file"), outside.resolveSibling("precious")));
        DataFile foreign = named("../outside/precious", null);
        Transaction.commit(Internals.log(table), change(table).add(List.of(foreign)));
        Transaction.commit(Internals.log(table), change(table).remove(List.of(foreign)));
        pass(8);
        assertThat(Vacuum.of(table).run().files()).isEmpty();
        assertThat(kept).allSatisfy(path -> assertThat(path).exists());
        assertThat(ids(nested.snapshot())).containsExactly(7L);
    }

    @Test
    void aLiveFileIsKeptHoweverTheLogSpellsIt() throws IOException {
        DeltaTable table = create();
        Path alias = Files.createSymbolicLink(temporary.resolve("alias"), folder());
        Files.createSymbolicLink(folder().resolve("link"), touch("target").getFileName());
        for (String path : List.of("a b/1", "2", "3", "d/4", "x%20y", "d/6", "7", "d/8", "e/8")) {
            touch(path);
        }
        List<DataFile> files = Stream.of(
                        folder().toUri() + "a%20b/1",
                        "file:" + alias + "/2",
                        "./%33",
                        "d//4",
                        "x%20y",
                        "e/../d/6",
                        "s3a://mounted/table/7",
                        "d/8",
                        "link")
                .map(path -> named(path, null))
                .toList();
        Transaction.commit(Internals.log(table), change(table).add(files));
        pass(8);
        VacuumResult result = Vacuum.of(table).run();
        assertThat(result.files()).isEmpty();
        assertThat(result.otherFiles()).containsExactly("e/8");
    }

    @Test
    void deletionVectorsAndChangeFilesStayAsLongAsTheirVersions() throws IOException {
        DeltaTable table = create();
        DeletionVector first = new DeletionVector("u", "ab" + "0".repeat(20), 1, 34, 1);
        DeletionVector second =
                new DeletionVector("p", touch("second.bin").toUri().toString(), 1, 34, 2);
        String firstPath = "ab/deletion_vector_" + new UUID(0, 0) + ".bin";
        for (String path : List.of(firstPath, "data", "_change_data/c")) {
            touch(path);
        }
        Transaction.commit(Internals.log(table), change(table).add(List.of(named("data", first))));
        pass(30);
        Transaction.commit(
                Internals.log(table),
                change(table)
                        .remove(List.of(named("data", first)))
                        .add(List.of(named("data", second)))
                        .changeFiles(List.of(new ChangeFile("_change_data/c", Map.of(), 1, Map.of()))));
        table.checkpoint();
        pass(6);
        assertThat(Vacuum.of(table).run().files()).isEmpty();
        pass(2);
        assertThat(Vacuum.of(table).run().files()).containsExactly("_change_data/c", firstPath);
    }

    @Test
    void aLongRetentionKeepsFilesWhoseTombstonesACheckpointDropped() throws IOException {
        DeltaTable table = create("delta.enableExpiredLogCleanup", "false");
        touch("orphan.parquet");
        pass(40);
        expiredFile(table);
        table.checkpoint();
        assertThat(Internals.log(table).latest().inForce(RemovedFile.class)).isEmpty();
        assertThat(Vacuum.of(table).retain(Duration.ofDays(20)).run().files()).containsExactly("orphan.parquet");
        assertThat(ids(table.snapshotAt(1))).containsExactly(1L);
        assertThat(Vacuum.of(table)
                        .retain(Duration.ofSeconds(Long.MAX_VALUE))
                        .run()
                        .files())
                .isEmpty();
    }

    @Test
    void aLogThatIsTooShortLeavesFilesInDoubt() {
        DeltaTable table = create("delta.logRetentionDuration", "interval 1 day");
        pass(40);
        String old = expiredFile(table);
        table.append(row(3));
        table.checkpoint();
        assertThat(table.history(10)).hasSize(1);

        VacuumResult longer = Vacuum.of(table).retain(Duration.ofDays(20)).run();
        assertThat(longer.files()).isEmpty();
        assertThat(longer.filesInDoubt()).isEqualTo(1);
        // Within the table's own retention, the checkpoint's tombstones are complete.
        assertThat(Vacuum.of(table).run().files()).containsExactly(old);
    }

    @Test
    void aTombstoneDatedBeforeItsCommitDoesNotCount() throws IOException {
        DeltaTable table = create();
        touch("a");
        Transaction.commit(Internals.log(table), change(table).add(List.of(named("a", null))));
        pass(30);
        LogFixture.writeCommit(folder(), 2, "{'remove':{'path':'a','deletionTimestamp':1,'dataChange':true}}");
        Files.setLastModifiedTime(LogFixture.logFile(folder(), 2, "json"), FileTime.from(clock.instant()));
        assertThat(Vacuum.of(table).run().files()).isEmpty();
        pass(8);
        assertThat(Vacuum.of(table).run().files()).containsExactly("a");
    }

    @Test
    void anUnknownFeatureOrAGapInTheLogIsRefused() throws IOException {
        DeltaTable table = create();
        Path orphan = touch("orphan.parquet");
        pass(8);
        LogFixture.writeCommit(folder(), 2, "{'commitInfo':{}}");
        assertThatThrownBy(() -> Vacuum.of(table).run()).hasMessageEndingWith("Nothing was deleted.");
        LogFixture.writeCommit(
                folder(), 1, "{'protocol':{'minReaderVersion':1,'minWriterVersion':7,'writerFeatures':['sidecars']}}");
        assertThatThrownBy(() -> Vacuum.of(table).run())
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("vacuum", "sidecars");
        assertThat(orphan).exists();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void nothingIsDeletedAfterACommitWasCutToSomeLines(int lines) throws IOException {
        DeltaTable table = create();
        table.append(row(1));
        Path live = folder().resolve(onlyFile(table));
        Path commit = LogFixture.logFile(folder(), 1, "json");
        Files.write(commit, Files.readAllLines(commit).subList(0, lines));
        pass(8);

        assertThatThrownBy(() ->
                        Vacuum.of(DeltaTable.at(folder().toString(), context)).run())
                .hasMessageContaining("is damaged");
        assertThat(live).exists();
    }

    @Test
    void aRestoreThatCommitsWhileVacuumPlansKeepsItsFiles() {
        DeltaTable table = create();
        expiredFile(table);
        FaultyStorage storage = FaultyStorage.over(folder());
        DeltaTable watched = Internals.table(storage, context);
        // Reading the newest commit for its time is the last step of planning.
        Vacuum.of(watched).dryRun().run();
        storage.takeRequests();
        assertThat(Vacuum.of(watched).dryRun().run().files()).hasSize(1);
        long reads = storage.takeRequests().stream()
                .filter(request -> request.verb() == Verb.READ && request.path().endsWith("02.json"))
                .count();
        AtomicLong left = new AtomicLong(reads);
        storage.after(Verb.READ, "02.json", (int) reads, () -> {
            if (left.decrementAndGet() == 0) {
                Restore.of(table).toVersion(1).force().run();
            }
        });
        assertThat(Vacuum.of(watched).run().files()).isEmpty();
        assertThat(ids(table.snapshot())).containsExactly(1L);
    }

    @Test
    void aForcedRestoreThatSlipsPastTheLastLookIsReported() {
        DeltaTable table = create();
        String old = expiredFile(table);
        FaultyStorage storage = FaultyStorage.over(folder())
                .before(
                        Verb.DELETE,
                        old,
                        1,
                        () -> Restore.of(table).toVersion(1).force().run());
        assertThatThrownBy(() -> Vacuum.of(Internals.table(storage, context)).run())
                .hasMessageContainingAll(old, "Restore version 2.");
    }

    @Test
    void aWriteWhoseFilesWereVacuumedWhileItWaitedIsNotCommitted() {
        DeltaTable table = create();
        FaultyStorage storage = FaultyStorage.over(folder()).after(Verb.CREATE, ".parquet", 1, () -> {
            pass(8);
            assertThat(Vacuum.of(table).run().files()).hasSize(1);
        });
        DeltaTable slow = Internals.table(storage, context);
        assertThatThrownBy(() -> slow.append(row(1)))
                .hasMessageContainingAll("1 file is missing", "Nothing was committed.");

        storage.after(Verb.CREATE, ".parquet", 1, () -> pass(4));
        assertThat(slow.append(row(2)).version()).isEqualTo(1);
        assertThat(ids(table.snapshot())).containsExactly(2L);
    }

    @Test
    void requestsDoNotGrowWithEachFile() throws IOException {
        create().append(row(1));
        for (int i = 0; i < 2500; i++) {
            touch("orphan-" + i + ".parquet");
        }
        pass(8);
        FaultyStorage storage = FaultyStorage.over(folder());
        assertThat(Vacuum.of(Internals.table(storage, context)).run().files()).hasSize(2500);
        List<Verb> verbs =
                storage.takeRequests().stream().map(FaultyStorage.Request::verb).toList();
        assertThat(verbs).hasSizeLessThan(40).filteredOn(Verb.DELETE::equals).hasSize(3);
    }
}
