package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.Compaction;
import dev.silt.compaction.clone.Clone;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClonesWithSparkTest {
    @TempDir
    Path folder;

    private static void assertBothRead(Path table, Long... ids) {
        String query = "SELECT id FROM " + Spark.table(table) + " ORDER BY id";
        assertThat(Spark.sql(query).column(0)).containsExactly((Object[]) ids);
        assertThat(new SqlSession().execute(query).rows())
                .map(row -> row.get(0))
                .containsExactly((Object[]) ids);
    }

    private static List<Path> files(Path table) throws IOException {
        try (Stream<Path> files = Files.walk(table)) {
            return files.sorted().toList();
        }
    }

    @Test
    void aShallowCloneIsWrittenToAndCopiedAndItsSourceIsLeftAlone() throws IOException {
        Path source = folder.resolve("the source");
        Path shallow = folder.resolve("shallow");
        Path deep = folder.resolve("deep");
        Spark.sql("CREATE TABLE " + Spark.table(source) + " USING delta PARTITIONED BY (p) TBLPROPERTIES"
                + " (delta.enableDeletionVectors = true, delta.enableRowTracking = true, delta.columnMapping.mode = 'name')"
                + " AS SELECT id, IF(id < 3, 'a b', '%') p FROM range(0, 6, 1, 1)");
        Spark.sql("DELETE FROM " + Spark.table(source) + " WHERE id IN (0, 3)");
        Spark.sql("CREATE TABLE " + Spark.table(shallow) + " SHALLOW CLONE " + Spark.table(source));
        List<Path> before = files(source);

        DeltaTable table = DeltaTable.open(shallow);
        new SqlSession().register("t", table).executeScript("""
                INSERT INTO t VALUES (6, '%');
                MERGE INTO t USING VALUES (1, 7) s (id, next) ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = next""", (text, result) -> {});
        Clone.of(table, DeltaTable.at(deep.toString())).run();
        assertBothRead(shallow, 2L, 4L, 5L, 6L, 7L);

        table.deleteWhere("id = 4").run();
        assertThat(Compaction.of(table).run().filesRemoved()).isEqualTo(4);
        table.checkpoint();
        Vacuum.of(table).retain(Duration.ZERO).force().run();
        assertThat(files(source)).isEqualTo(before);

        Files.move(source, folder.resolve("gone"));
        assertBothRead(shallow, 2L, 5L, 6L, 7L);
        assertBothRead(deep, 2L, 4L, 5L, 6L, 7L);

        Clone.of(table, DeltaTable.open(deep)).run();
        Spark.sql("UPDATE " + Spark.table(deep) + " SET id = 8 WHERE id = 2");
        assertBothRead(deep, 5L, 6L, 7L, 8L);
        assertThat(Spark.sql("SELECT _metadata.row_id FROM " + Spark.table(deep))
                        .column(0))
                .hasSize(4)
                .doesNotHaveDuplicates();
    }
}
