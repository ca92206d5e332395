package dev.silt.table.log;

import static dev.silt.table.testing.LogFixture.logFile;
import static dev.silt.table.testing.LogFixture.open;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.read.FooterValues;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.StructBuilder;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ScanPlan;
import dev.silt.table.scan.TableScan;
import dev.silt.table.sql.Sql;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checkpoint of a large table in which each file was added to another partition than the last. */
class ScatteredCheckpointTest {
    private static final int FILES = 70_000;
    private static final int TOMBSTONES = 40_000;
    private static final int PARTITIONS = 100;
    private static final int VERSION = 2;

    @TempDir
    static Path original;

    @TempDir
    Path folder;

    @BeforeAll
    static void createTable() {
        // The budget is so small that the adds spill while they are grouped.
        TableLog log = new TableLog(
                Storage.at(original.toString()),
                Clock.systemUTC(),
                () -> Resources.defaults().withBudget(8 << 20));
        TableMetadata metadata = TableMetadata.create(LogFixture.SCHEMA, List.of("name"), Map.of(), 0);
        TableState state =
                Transaction.commit(log, Commit.create(metadata, "CREATE TABLE")).state();
        List<DataFile> removed = files(FILES, FILES + TOMBSTONES, partition -> true);
        state = Transaction.commit(log, Commit.on(state, "WRITE").add(removed)).state();
        Transaction.commit(log, Commit.on(state, "WRITE").remove(removed).add(files(0, FILES, partition -> true)));
        log.checkpoint();
    }

    @Test
    void eachPartitionKeepsTheOrderOfItsFiles() throws IOException {
        copyCheckpoint();

        assertThat(plan("name = '7'")).isEqualTo(files(0, FILES, partition -> partition == 7));
        assertThat(sorted(plan("name <> '7'"))).isEqualTo(files(0, FILES, partition -> partition != 7));
        assertThat(plan("name = 'none'")).isEmpty();
    }

    @Test
    void tombstonesAndPartitionsAreKeptTogether() throws IOException {
        copyCheckpoint();
        Path checkpoint = logFile(folder, VERSION, "checkpoint.parquet");
        TableLog log = open(folder);

        assertThat(log.latest().inForce(RemovedFile.class)).hasSize(TOMBSTONES).doesNotHaveDuplicates();
        try (ParquetFile file =
                ParquetFile.open(log.storage().open(LogFolder.checkpoint(VERSION), Files.size(checkpoint)))) {
            // Two sections of tombstones, three of adds with 700 in each partition, and the protocol and metadata.
            assertThat(CheckpointIndex.parse(FooterValues.of(file, CheckpointIndex.KEY)))
                    .map(section -> section.partitions().size())
                    .containsExactly(0, 0, 47, 48, 7, 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {700, 40_000, 1_000_000})
    void anotherEnginesRowGroupsMayMixAllActions(int rowGroupRows) throws IOException {
        copyCheckpoint();
        List<Action> actions = new ArrayList<>(open(folder).latest().inForce(Action.class));
        Collections.shuffle(actions, new Random(1));
        rewriteCheckpoint(actions, rowGroupRows);

        assertThat(sorted(plan("name = '7'"))).isEqualTo(files(0, FILES, partition -> partition == 7));
        assertThat(sorted(plan("name <> '7'"))).isEqualTo(files(0, FILES, partition -> partition != 7));
    }

    /** Leaves out the earlier commits, so that nothing can stand in for the checkpoint. */
    private void copyCheckpoint() throws IOException {
        Path log = Files.createDirectory(folder.resolve("_delta_log"));
        try (Stream<Path> files = Files.list(original.resolve("_delta_log"))) {
            for (Path file : files.toList()) {
                if (LogFolder.version(file.getFileName().toString()) == VERSION) {
                    Files.copy(file, log.resolve(file.getFileName()));
                }
            }
        }
    }

    private void rewriteCheckpoint(List<Action> actions, int rowGroupRows) throws IOException {
        StructBuilder rows = new StructBuilder(ActionSchema.CHECKPOINT, actions.size());
        actions.forEach(action -> rows.appendObject(ActionFormatter.row(action)));
        try (Resources resources = Resources.defaults();
                OutputFile file = open(folder).storage().createAtomically(LogFolder.checkpoint(VERSION));
                ParquetWriter writer = new ParquetWriter(
                        new WriteSchema(ActionSchema.CHECKPOINT),
                        ParquetOptions.defaults().withRows(rowGroupRows, 5000),
                        ParquetWriter.UNLIMITED,
                        resources.budget().total(),
                        resources.workers(),
                        () -> file)) {
            writer.write(Slice.of(rows.build()));
            writer.finish();
        }
    }

    private List<DataFile> plan(String filter) {
        TableLog log = open(folder);
        TableState state = log.latest();
        // The condition on a row makes it read the statistics.
        TableScan scan = new TableScan(state.metadata(), log.storage(), null, Sql.expression(filter + " AND id > 0"));
        try (ScanPlan plan = scan.plan(state)) {
            assertThat(plan.allFiles()).isEqualTo(FILES);
            assertThat(plan.allPartitions()).isEqualTo(PARTITIONS);
            return List.copyOf(plan.files());
        }
    }

    private static List<DataFile> sorted(List<DataFile> files) {
        return files.stream().sorted((a, b) -> Long.compare(a.size(), b.size())).toList();
    }

    private static List<DataFile> files(int from, int to, IntPredicate partitions) {
        return IntStream.range(from, to)
                .filter(number -> partitions.test(number % PARTITIONS))
                .mapToObj(ScatteredCheckpointTest::file)
                .toList();
    }

    private static DataFile file(int number) {
        DataFile file = DataFile.of("file-" + number, Map.of("name", "" + number % PARTITIONS), number, 1, null)
                .withStatistics("{\"numRecords\":9}")
                .withDataChange(false);
        return number % 9001 == 7 ? file.withTags(Map.of("key", "value " + number)) : file;
    }
}
