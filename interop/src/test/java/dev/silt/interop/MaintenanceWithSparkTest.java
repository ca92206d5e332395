package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.compaction.Compaction;
import dev.silt.compaction.OptimizeResult;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.zorder.ZOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintenanceWithSparkTest {
    private static final String RETENTION = "delta.deletedFileRetentionDuration";

    record Row(long id, int x, String p) {}

    @TempDir
    Path folder;

    private static List<Row> rows(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(id -> new Row(id, (int) (id * 37 % 101), id % 2 == 0 ? "a b" : "%/"))
                .toList();
    }

    private void assertBothRead(DeltaTable table, List<Row> expected) {
        assertThat(Spark.sql("SELECT id, x, p FROM " + Spark.table(folder) + " ORDER BY id")
                        .values())
                .isEqualTo(expected.stream()
                        .map(row -> List.<Object>of(row.id(), row.x(), row.p()))
                        .toList());
        try (Stream<Row> rows = table.snapshot().scan().stream(Row.class)) {
            assertThat(rows.sorted(Comparator.comparingLong(Row::id)).toList()).isEqualTo(expected);
        }
    }

    private long dataFilesOnDisk() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.getFileName().toString().matches("(silt|part)-.*parquet"))
                    .count();
        }
    }

    @Test
    void sparkReadsAndMaintainsWhatSiltHasMaintained() throws IOException {
        DeltaTable table =
                DeltaTable.create(folder.toString(), Row.class).partitionBy("p").run();
        for (int i = 0; i < 3; i++) {
            table.append(rows(500L * i, 500L * i + 500));
        }
        assertThat(Compaction.of(table).run().filesRemoved()).isEqualTo(6);
        assertBothRead(table, rows(0, 1500));
        OptimizeResult ordered = ZOrder.of(table, "id", "x").targetFileSize(500).run();
        assertThat(ordered.filesAdded()).isGreaterThan(2);
        assertBothRead(table, rows(0, 1500));

        table.write(rows(0, 1)).overwrite().run();
        Restore.of(table).toVersion(ordered.version()).run();
        table.checkpoint();
        assertThat(Vacuum.of(table).retain(Duration.ZERO).force().run().files()).hasSize(9);
        assertBothRead(table, rows(0, 1500));

        table.setProperties(Map.of(RETENTION, "interval 0 hours"));
        Spark.sql("OPTIMIZE " + Spark.table(folder));
        Spark.sql("VACUUM " + Spark.table(folder));
        assertBothRead(table, rows(0, 1500));
        assertThat(dataFilesOnDisk()).isEqualTo(2);
    }

    @Test
    void sparksDeletionVectorsAreKeptAndRestored() throws IOException {
        DeltaTable table = DeltaTable.create(folder.toString(), Row.class)
                .property("delta.enableDeletionVectors", "true")
                .run();
        table.append(rows(0, 100));
        Spark.sql("DELETE FROM " + Spark.table(folder) + " WHERE id < 10");
        Spark.sql("DELETE FROM " + Spark.table(folder) + " WHERE id < 20");
        Compaction.of(table).purge().run();
        assertThat(Vacuum.of(table).run().files()).isEmpty();

        Restore.of(table).toVersion(2).run();
        assertThat(table.snapshot().files().get(0).deletionVector().cardinality())
                .isEqualTo(10);
        assertThat(Vacuum.of(table).retain(Duration.ZERO).force().run().files())
                .satisfiesExactly(
                        vector -> assertThat(vector).contains("deletion_vector"),
                        purged -> assertThat(purged).endsWith(".parquet"));
        assertBothRead(table, rows(10, 100));
        assertThatThrownBy(() -> Restore.of(table).toVersion(3).run()).hasMessageContaining("deletion_vector");

        Restore.of(table).toVersion(1).run();
        assertBothRead(table, rows(0, 100));
        assertThat(dataFilesOnDisk()).isEqualTo(1);
    }
}
