package dev.silt.compaction.verify;

import static dev.silt.table.testing.LogFixture.logFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.DamagedTableException;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Progress;
import dev.silt.table.SiltContext;
import dev.silt.table.SiltEngine;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.Fault;
import dev.silt.table.model.Fault.Kind;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.LogFixture;
import io.delta.kernel.TableManager;
import io.delta.kernel.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifyTest {
    @TempDir
    Path folder;

    private DeltaTable table;

    @BeforeEach
    void threeFiles() {
        table = DeltaTable.create(folder.toString(), "id BIGINT, name STRING")
                .property("delta.enableDeletionVectors", "true")
                .property("delta.enableChangeDataFeed", "true")
                .run();
        for (long id = 0; id < 30; id += 10) {
            table.append(LongStream.range(id, id + 10)
                    .mapToObj(each -> Map.of("id", each, "name", "n" + each))
                    .toList());
        }
    }

    private DeltaTable fresh() {
        return DeltaTable.at(folder.toString());
    }

    private List<Fault> faults() {
        return Verify.of(fresh()).run().faults();
    }

    private List<Fault> deepFaults() {
        return Verify.of(fresh()).deep().run().faults();
    }

    private Path dataFile(int index) {
        return folder.resolve(table.snapshot().files().get(index).storagePath());
    }

    private Path find(String part) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().contains(part))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private void edit(long version, String suffix, String pattern, String replacement) throws IOException {
        Path file = logFile(folder, version, suffix);
        String text = Files.readString(file);
        assertThat(text).containsPattern(pattern);
        Files.writeString(file, text.replaceFirst(pattern, replacement));
    }

    private static void flip(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 0x55;
        Files.write(file, bytes);
    }

    private void assertOnly(List<Fault> faults, Kind kind, Path file, String problem) {
        assertThat(faults).singleElement().satisfies(fault -> {
            assertThat(fault.kind()).isEqualTo(kind);
            assertThat(folder.resolve(fault.file())).isEqualTo(file);
            assertThat(fault.problem()).contains(problem);
        });
    }

    /** Makes the commits and checksums those of another engine. */
    private void removeStamps() throws IOException {
        for (long version = table.snapshot().version(); version >= 0; version--) {
            edit(version, "json", ",\"siltCommit\":[^}]*}", "");
            edit(version, "crc", ",\"siltCommitFingerprints.*", "}");
        }
    }

    @Test
    void aSoundTableHasNoFaultAndAllItsRowsAreRead() {
        table.update().set("name = NULL").where("id = 3").run();
        table.checkpoint();
        VerifyResult result = Verify.of(table).deep().run();
        assertThat(result.faults()).isEmpty();
        assertThat(List.of(result.version(), result.files(), result.rows())).containsExactly(4L, 5L, 30L);
    }

    @Test
    void progressIsReportedAndACancelledRepairChangesNothing() throws IOException {
        List<Progress> reports = new ArrayList<>();
        Verify.of(table).onProgress(reports::add).run();
        assertThat(reports.get(reports.size() - 1).share()).isEqualTo(1);

        Files.delete(dataFile(0));
        assertThatThrownBy(() -> Repair.of(table).apply().cancelWhen(() -> true).run())
                .isInstanceOf(CancellationException.class);
        assertThat(table.snapshot().version()).isEqualTo(3);
    }

    @Test
    void aRemoteStoreIsListedOnceAndAskedOnlyForWhatTheListingLacks() throws IOException {
        table.setProperties(Map.of("delta.checkpointInterval", "1"));
        String[] names = IntStream.range(0, 150).mapToObj(i -> "f" + i).toArray(String[]::new);
        for (String name : names) {
            Files.write(folder.resolve(name), new byte[name.equals("f7") ? 99 : 100]);
        }
        LogFixture.append(Internals.log(table), names);
        FaultyStorage store = FaultyStorage.over(folder);
        assertOnly(
                Verify.of(Internals.table(store, SiltContext.defaults())).run().faults(),
                Kind.DATA_FILE,
                folder.resolve("f7"),
                "99 bytes");
        assertThat(store.takeRequests())
                .map(FaultyStorage.Request::path)
                .filteredOn(path -> !path.startsWith("_delta_log"))
                .containsExactly("", "f7");
    }

    @Test
    void aMissingDataFileIsRemovedInACommitThatSaysHowManyRowsAreGone() throws IOException {
        Path lost = dataFile(1);
        table.delete("id = 12");
        Files.delete(lost);
        assertOnly(faults(), Kind.DATA_FILE, lost, "missing, with 9 rows");

        assertThat(Repair.of(fresh()).run().rowsRemoved()).isEqualTo(9);
        assertThat(table.snapshot().version()).isEqualTo(4);
        assertThat(Repair.of(fresh()).apply().run().version()).isEqualTo(5);
        assertThat(table.history(1).get(0).info().metrics()).containsEntry("numDeletedRows", "9");
        assertThat(table.snapshot().scan().maps().count()).isEqualTo(20);
        assertThat(deepFaults()).isEmpty();
    }

    @Test
    void repairLeavesAMissingFileInAnAppendOnlyTable() throws IOException {
        table.setProperties(Map.of("delta.appendOnly", "true"));
        Files.delete(dataFile(0));
        assertThat(Repair.of(fresh()).apply().run().remaining())
                .singleElement()
                .asString()
                .contains("delta.appendOnly");
        assertThat(table.snapshot().files()).hasSize(3);
    }

    @Test
    void filesOfTheWrongSizeAndMissingVectorsAndChangeFilesAreListedAndLeftAlone() throws IOException {
        Path cut = dataFile(2);
        table.update().set("name = 'x'").where("id = 3").run();
        Files.writeString(cut, "cut");
        Files.delete(find("_change_data"));
        Path vector = find("deletion_vector_");
        Files.write(vector, Arrays.copyOf(Files.readAllBytes(vector), 9));
        assertThat(faults())
                .map(Fault::kind)
                .containsExactlyInAnyOrder(Kind.DATA_FILE, Kind.DELETION_VECTOR, Kind.CHANGE_FILE);
        Files.delete(vector);
        assertThat(faults())
                .anyMatch(fault ->
                        fault.kind() == Kind.DELETION_VECTOR && fault.problem().endsWith("is missing."));

        RepairResult repair = Repair.of(fresh()).apply().run();
        assertThat(List.of(repair.repairCount(), repair.remainingCount(), repair.version()))
                .containsExactly(0L, 3L, 4L);
        assertThat(cut).hasContent("cut");
    }

    @Test
    void aChangeFileThatVacuumMayDeleteIsNotMissed() {
        table.update().set("name = 'x'").where("id = 3").run();
        DeltaTable later = DeltaTable.at(
                folder.toString(),
                SiltContext.defaults().withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(8))));
        assertThat(Vacuum.of(later).run().files()).anyMatch(path -> path.startsWith("_change_data"));
        assertThat(Verify.of(later).run().faults()).isEmpty();
    }

    @Test
    void onlyADeepRunFindsAFlippedByte() throws IOException {
        Path data = dataFile(2);
        table.update().set("name = 'x'").where("id = 3").run();
        flip(data, 40);
        flip(find("_change_data"), 40);
        flip(find("deletion_vector_"), 20);
        assertThat(faults()).isEmpty();
        assertThat(deepFaults())
                .map(Fault::kind)
                .containsExactlyInAnyOrder(Kind.DATA_FILE, Kind.DELETION_VECTOR, Kind.CHANGE_FILE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (numRecords..:)10     | 11 | has 10 live rows, but the log says 11
            (minValues.*?)10      | 11 | least value of column "id" is 10, but the log says 11
            (maxValues.*?)19      | 20 | greatest value of column "id" is 19, but the log says 20
            (maxValues.*?)n19     | n18 | greatest value of column "name"
            (nullCount.*?)0       | 1  | Column "id" has 0 nulls, but the log says 1
            """)
    void aDeepRunFindsStatisticsThatLie(String pattern, String value, String problem) throws IOException {
        Path file = dataFile(1);
        edit(2, "json", pattern, "$1\\" + value);
        assertOnly(deepFaults(), Kind.STATISTICS, file, problem);
    }

    @Test
    void aDeepRunFindsALiveRowThatBreaksAConstraint() throws IOException {
        table.delete("id = 25");
        Path file = dataFile(2);
        TableMetadata constrained =
                Internals.state(table.snapshot()).metadata().withProperty("delta.constraints.c", "id NOT IN (25, 27)");
        Files.write(logFile(folder, 5, "json"), new LogEntry(5, List.of(constrained)).toJson());
        assertOnly(deepFaults(), Kind.CONSTRAINT, file, "Row 8");
    }

    @Test
    void aMiscountedChecksumIsMadeAnewAndTheOldOneKeptAside() throws IOException {
        edit(3, "crc", "\"numFiles\":3", "\"numFiles\":4");
        assertOnly(faults(), Kind.CHECKSUM, logFile(folder, 3, "crc"), "4 files");

        String aside = Repair.of(fresh()).apply().run().keptAside();
        assertThat(folder.resolve(aside).resolve("00000000000000000003.crc"))
                .content()
                .contains("\"numFiles\":4");
        assertThat(logFile(folder, 3, "crc")).content().contains("\"numFiles\":3");
        assertThat(faults()).isEmpty();
        Vacuum.of(fresh()).retain(Duration.ZERO).force().run();
        assertThat(folder.resolve(aside)).isNotEmptyDirectory();
    }

    @Test
    void repairKeepsAChecksumAndACheckpointThatAreTheOnlyEvidenceOfACutCommit() throws IOException {
        table.checkpoint();
        removeStamps();
        edit(2, "json", "\\{\"add.*\n", "");
        assertOnly(faults(), Kind.COMMIT, logFile(folder, 2, "json"), "0002.crc contradicts it");
        assertThat(Repair.of(fresh()).apply().run().repairCount()).isZero();

        Files.delete(logFile(folder, 2, "crc"));
        Files.delete(logFile(folder, 3, "crc"));
        assertThat(faults()).singleElement().asString().contains("0003.checkpoint.parquet contradicts it");
        assertThat(Repair.of(fresh()).apply().run().repairCount()).isZero();
        assertThat(fresh().snapshot().scan().count()).isEqualTo(30);
    }

    @Test
    void anotherEnginesCheckpointUnderTheWrongVersionIsRefusedUntilItIsRepaired() throws IOException {
        Engine engine = SiltEngine.create();
        TableManager.loadSnapshot(folder.toString()).atVersion(2).build(engine).writeCheckpoint(engine);
        Path checkpoint = logFile(folder, 3, "checkpoint.parquet");
        Files.copy(logFile(folder, 2, "checkpoint.parquet"), checkpoint);

        assertThatThrownBy(
                        () -> Vacuum.of(fresh()).retain(Duration.ZERO).force().run())
                .hasMessageContainingAll("0003.checkpoint.parquet is damaged", "Nothing was deleted");
        assertThatThrownBy(() -> fresh().append(List.of(Map.of("id", 99)))).isInstanceOf(DamagedTableException.class);
        assertOnly(faults(), Kind.CHECKPOINT, checkpoint, "2 files");
        Repair.of(fresh()).apply().run();
        assertThat(faults()).isEmpty();
        assertThat(fresh().snapshot().scan().maps().count()).isEqualTo(30);
    }

    @Test
    void aCheckpointThatOutlivedItsCommitIsIgnoredAndRepaired() throws IOException {
        table.checkpoint();
        Files.delete(logFile(folder, 3, "json"));
        LogFixture.writeCommit(folder, 3, "{'commitInfo':{'engineInfo':'other'}}");

        assertThat(fresh().snapshot().scan().count()).isEqualTo(20);
        assertThat(faults()).map(Fault::kind).containsExactly(Kind.CHECKSUM, Kind.CHECKPOINT);
        Repair.of(fresh()).apply().run();
        assertThat(faults()).isEmpty();
        assertThat(fresh().snapshot().scan().count()).isEqualTo(20);
    }

    @Test
    void kernelsCheckpointWithAnAddAndARemoveOfOneFileIsRepaired() throws IOException {
        table.delete("id < 10");
        Restore.of(table).toVersion(3).run();
        Engine engine = SiltEngine.create();
        TableManager.loadSnapshot(folder.toString()).build(engine).writeCheckpoint(engine);
        assertOnly(faults(), Kind.CHECKPOINT, logFile(folder, 5, "checkpoint.parquet"), "two actions");
        Repair.of(fresh()).apply().run();
        assertThat(faults()).isEmpty();
    }

    @Test
    void aLogCompactionFileThatDisagreesWithItsCommitsIsFound() throws IOException {
        Files.delete(logFile(folder, 3, "crc"));
        Files.copy(logFile(folder, 1, "json"), logFile(folder, 1, "00000000000000000003.compacted.json"));
        assertThat(faults()).singleElement().asString().contains("Silt reads version 3 differently from the commits");
    }

    @Test
    void aFileThatKernelReadsDifferentlyIsFound() throws IOException {
        // To Kernel, a path with a needless escape is another file.
        String path = table.snapshot().files().get(0).path();
        LogFixture.writeCommit(folder, 4, "{'remove':{'path':'%73" + path.substring(1) + "','dataChange':true}}");
        assertThat(faults()).singleElement().asString().contains("Delta Kernel reads version 4 differently", "3 files");
    }

    @Test
    void aLargeCommitIsStreamedAndShownToKernelInSharesAndEveryFaultIsHeard() {
        TableLog log = Internals.log(table);
        table.checkpoint();
        LogFixture.append(
                log,
                IntStream.range(0, 10_100)
                        .mapToObj(i -> "x".repeat(150) + "/" + "y".repeat(150) + i)
                        .toArray(String[]::new));
        AtomicLong heard = new AtomicLong();
        VerifyResult result = Verify.of(
                        DeltaTable.at(folder.toString(), SiltContext.defaults().withMemoryBudget(4 << 20)))
                .onFault(fault -> heard.incrementAndGet())
                .run();
        assertThat(result.faults()).hasSize(10_000).allMatch(fault -> fault.kind() == Kind.DATA_FILE);
        assertThat(heard).hasValue(10_100).hasValue(result.faultCount());
    }
}
