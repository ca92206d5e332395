package dev.silt.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.LogEntry;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.InMemoryCatalog;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
    private static final long MEGABYTE = 1_000_000;

    record Event(long id, int part, long noise) {}

    @TempDir
    Path folder;

    private final Random random = new Random(1);
    private long nextId;

    @Test
    void twentyOneSmallFilesLeaveNoRuntAndASecondRunCommitsNothing() {
        DeltaTable table = create().run();
        appendFiles(table, 21, 6_200, 1);
        List<Event> before = events(table);

        OptimizeResult first = Compaction.of(table).targetFileSize(MEGABYTE).run();
        OptimizeResult second = Compaction.of(table).targetFileSize(MEGABYTE).run();

        assertThat(first.bytesRemoved()).isGreaterThan(MEGABYTE);
        assertThat(first)
                .extracting(OptimizeResult::filesRemoved, OptimizeResult::filesAdded)
                .containsExactly(21L, 1L);
        assertThat(second.commits()).isZero();
        assertThat(table.snapshot().version()).isEqualTo(first.version());
        assertThat(events(table)).isEqualTo(before);
    }

    @Test
    void sortedFilesAreMergedInOrder() {
        DeltaTable table = create().sortBy("id").run();
        table.append(List.of(new Event(1, 0, 0), new Event(3, 0, 0)));
        table.append(List.of(new Event(2, 0, 0), new Event(4, 0, 0)));

        Compaction.of(table).run();

        assertThat(table.snapshot().files()).hasSize(1);
        assertThat(events(table)).extracting(Event::id).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void manyFilesComeWithinFivePercentOfTheTarget() {
        DeltaTable table = create().run();
        appendFiles(table, 140, 5_000, 1);

        Compaction.of(table).targetFileSize(100_000).run();

        assertThat(table.snapshot().files())
                .hasSizeGreaterThan(50)
                .allSatisfy(file -> assertThat(file.size()).as(file.path()).isBetween(95_000L, 105_000L));
    }

    @Test
    void filesThatShrinkWhenMergedStillEndInOneFile() {
        DeltaTable table = create().run();
        appendFiles(table, 400, 1, 1);

        Compaction.of(table).targetFileSize(6_000).run();

        assertThat(table.snapshot().files()).hasSize(1);
        assertThat(events(table)).hasSize(400);
    }

    @Test
    void rightSizedFilesStayAndOversizedOnesAreSplit() {
        DeltaTable table = create().run();
        appendFiles(table, 1, 12_000, 1);
        DataFile rightSized = table.snapshot().files().get(0);
        appendFiles(table, 1, 150_000, 1);

        Compaction.of(table).targetFileSize(100_000).run();

        assertThat(table.snapshot().files())
                .contains(rightSized)
                .hasSize(13)
                .allSatisfy(file -> assertThat(file.size()).isBetween(95_000L, 105_000L));
    }

    @Test
    void aFilterKeepsToItsPartitionsAndADryRunChangesNothing() {
        DeltaTable table = create().partitionBy("part").run();
        appendFiles(table, 4, 300, 3);

        OptimizeResult dry = Compaction.of(table).where("part >= ?", 1).dryRun().run();
        assertThat(dry)
                .extracting(OptimizeResult::partitions, OptimizeResult::filesRemoved, OptimizeResult::commits)
                .containsExactly(2L, 8L, 0);
        assertThat(table.snapshot().version()).isEqualTo(4);

        Compaction.of(table).where("part >= ?", 1).run();
        assertThat(table.snapshot().files())
                .extracting(file -> file.partitionValues().get("part"))
                .containsExactlyInAnyOrder("0", "0", "0", "0", "1", "2");
        assertThatThrownBy(() -> Compaction.of(table).where("id > 5").run())
                .hasMessageContaining("cannot use \"id\"")
                .hasMessageContaining("[part]");
    }

    @Test
    void theCommitChangesNoDataSoAppendOnlyTablesAllowIt() {
        DeltaTable table = create().property("delta.appendOnly", "true").run();
        appendFiles(table, 3, 10, 1);

        LogEntry entry =
                Internals.log(table).findEntry(Compaction.of(table).run().version());

        assertThat(entry.actions(DataFile.class)).singleElement().matches(file -> !file.dataChange());
        assertThat(entry.actions(RemovedFile.class)).hasSize(3).noneMatch(RemovedFile::dataChange);
        assertThat(entry.info().operation()).isEqualTo("OPTIMIZE");
    }

    @Test
    void aLostRaceCostsOnlyTheBinsAffected() throws IOException {
        DeltaTable table = create().partitionBy("part").run();
        appendFiles(table, 3, 300, 3);
        DeltaTable other = DeltaTable.open(folder);
        AtomicBoolean raced = new AtomicBoolean();

        OptimizeResult result = Compaction.of(table)
                .onProgress(unused -> {
                    if (!raced.getAndSet(true)) {
                        other.write(List.of(new Event(-1, 1, 0)))
                                .overwritePartitions()
                                .run();
                        other.write(List.of(Map.of("id", -2L, "part", 2, "noise", 0L, "extra", "new column")))
                                .mergeSchema()
                                .run();
                    }
                })
                .run();

        assertThat(result)
                .extracting(OptimizeResult::binsLost, OptimizeResult::partitions)
                .containsExactly(1, 2L);
        assertThat(events(table))
                .hasSize(602)
                .filteredOn(event -> event.part() == 1)
                .containsExactly(new Event(-1, 1, 0));
        assertThat(filesOnDisk()).isEqualTo(9 + 2 + 2);
    }

    @Test
    void anOverwriteThatPlannedBeforeACompactionStillReplacesEverything() {
        DeltaTable table = create().run();
        appendFiles(table, 3, 10, 1);
        FaultyStorage storage = FaultyStorage.over(folder)
                .before(Verb.PUT, ".json", 1, () -> Compaction.of(table).run());

        Internals.table(storage, SiltContext.defaults())
                .write(List.of(new Event(-1, 0, 0)))
                .overwrite()
                .run();

        assertThat(table.history(2))
                .extracting(entry -> entry.info().operation())
                .containsExactly("WRITE", "OPTIMIZE");
        assertThat(events(table)).containsExactly(new Event(-1, 0, 0));
    }

    @Test
    void aLongRunCommitsAsItGoesAndATimeLimitKeepsFinishedWork() throws IOException {
        appendFiles(create().partitionBy("part").run(), 2, 400, 40);
        ManualClock clock = new ManualClock();
        DeltaTable table =
                DeltaTable.open(folder, SiltContext.defaults().withClock(clock).withThreads(1));

        OptimizeResult stopped = Compaction.of(table)
                .timeLimit(Duration.ofSeconds(100))
                .onProgress(unused -> clock.advance(Duration.ofSeconds(20)))
                .run();

        assertThat(stopped)
                .extracting(OptimizeResult::finished, OptimizeResult::commits, OptimizeResult::partitions)
                .containsExactly(false, 3, 20L);
        assertThat(filesOnDisk()).isEqualTo(80 + 20);
        assertThat(Compaction.of(table).run())
                .extracting(OptimizeResult::finished, OptimizeResult::partitions)
                .containsExactly(true, 20L);
        assertThat(events(table)).hasSize(800);
    }

    @Test
    void aDamagedFileIsNamedAndTheOtherPartitionsAreKept() throws IOException {
        DeltaTable table = create().partitionBy("part")
                .context(SiltContext.defaults().withThreads(1))
                .run();
        appendFiles(table, 2, 300, 3);
        DataFile damaged = table.snapshot().files().get(5);
        Files.write(folder.resolve(damaged.storagePath()), new byte[(int) damaged.size()]);

        assertThatThrownBy(() -> Compaction.of(table).run())
                .isInstanceOf(SiltException.class)
                .hasMessageContaining(damaged.storagePath());
        assertThat(table.snapshot().files()).hasSize(4).contains(damaged);
        assertThat(filesOnDisk()).isEqualTo(6 + 2);
    }

    @Test
    void theOlderNameOfAutoCompactionTurnsItOn() {
        DeltaTable table = create().property("delta.autoOptimize", "true").run();

        appendFiles(table, 60, 5, 1);

        assertThat(table.snapshot().files()).hasSizeLessThan(40);
    }

    @Test
    void aTimeLimitEndsTheCommitsOfARunThatKeepsLosing(@TempDir Path other) {
        DeltaTable winner = DeltaTable.create(other.toString(), "id BIGINT").run();
        Runnable append = () -> winner.append(List.of(Map.of("id", 1)));
        append.run();
        append.run();
        ManualClock time = new ManualClock();
        FaultyStorage losing = FaultyStorage.over(other)
                .before(FaultyStorage.Verb.PUT, ".json", Integer.MAX_VALUE, () -> {
                    time.advance(Duration.ofSeconds(1));
                    append.run();
                });

        OptimizeResult result = Compaction.of(
                        Internals.table(losing, SiltContext.defaults().withClock(time)))
                .timeLimit(Duration.ofSeconds(5))
                .run();

        assertThat(result.finished()).isFalse();
        assertThat(result.commits()).isZero();
        assertThat(winner.snapshot().files()).hasSize(7);
    }

    @Test
    void maintenanceOfACatalogsTableNeedsItsPermission(@TempDir Path other) {
        InMemoryCatalog catalog = new InMemoryCatalog();
        DeltaTable managed = DeltaTable.create(other.toString(), "id BIGINT")
                .commitStore(catalog)
                .run();
        managed.append(List.of(Map.of("id", 1)));
        managed.append(List.of(Map.of("id", 2)));

        assertThatThrownBy(Compaction.of(managed)::run)
                .hasMessageContaining("does not allow its clients to run OPTIMIZE");
        assertThatThrownBy(Vacuum.of(managed)::run).hasMessageContaining("does not allow its clients to run VACUUM");

        catalog.allowed.add(CommitStore.Maintenance.OPTIMIZE);
        assertThat(Compaction.of(managed).run().filesRemoved()).isEqualTo(2);
    }

    @Test
    void autoCompactionKeepsFewFilesAndRewritesARowAFewTimesAtMost() {
        DeltaTable table =
                create().property("delta.autoOptimize.autoCompact", "true").run();
        int mostFiles = 0;
        for (int commit = 0; commit < 600; commit++) {
            appendFiles(table, 1, 5, 1);
            mostFiles = Math.max(mostFiles, table.snapshot().files().size());
        }

        long rowsWritten = Internals.log(table).changes(0, table.snapshot().version()).stream()
                .flatMap(entry -> entry.actions(DataFile.class).stream())
                .mapToLong(file -> new LogStatistics(file).rows())
                .sum();
        assertThat(mostFiles).isLessThan(40);
        assertThat(rowsWritten).isBetween(2 * 3_000L, 3 * 3_000L);
        assertThat(events(table))
                .extracting(Event::id)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 3_000).boxed().toList());
    }

    private CreateBuilder create() {
        return DeltaTable.create(folder.toString(), Event.class);
    }

    private void appendFiles(DeltaTable table, int commits, int rows, int partitions) {
        for (int commit = 0; commit < commits; commit++) {
            table.append(IntStream.range(0, rows)
                    .mapToObj(row -> new Event(nextId++, row % partitions, random.nextLong()))
                    .toList());
        }
    }

    private static List<Event> events(DeltaTable table) {
        try (Stream<Event> rows = table.snapshot().scan().stream(Event.class)) {
            return rows.toList();
        }
    }

    private long filesOnDisk() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.getFileName().toString().endsWith(".zstd.parquet"))
                    .count();
        }
    }
}
