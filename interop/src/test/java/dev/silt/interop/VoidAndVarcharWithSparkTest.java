package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VoidAndVarcharWithSparkTest {
    @TempDir
    Path folder;

    @Test
    void aVoidColumnStaysOutOfTheFilesUntilItGetsAType() {
        SharedTable table = new SharedTable(folder);
        table.spark(
                "CREATE TABLE $t USING delta AS SELECT id, NULL z, named_struct('a', id, 'b', NULL) s FROM range(3)");

        table.silt("""
                INSERT INTO $t VALUES (3, NULL, named_struct('a', 3, 'b', NULL));
                MERGE INTO $t t USING VALUES (1) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = 4;
                DELETE FROM $t WHERE id = 2 AND z IS NULL""");
        table.maintain();
        table.assertBothGive("SELECT id + s.a FROM $t ORDER BY 1", 0L, 5L, 6L);
        assertThatThrownBy(() -> table.silt("UPDATE $t SET z = 'x'")).hasMessageContainingAll("\"z\"", "void");

        table.open().write(List.of(Map.of("id", 5L, "z", 7L))).mergeSchema().run();
        table.silt("ALTER TABLE $t ALTER COLUMN s.b TYPE DATE");
        table.spark("INSERT INTO $t VALUES (6, 8, named_struct('a', 1, 'b', DATE '2024-01-31'))");

        table.assertBothGive("SELECT coalesce(z, 0) + coalesce(day(s.b), 0) FROM $t ORDER BY id", 0L, 0L, 0L, 7L, 39L);
    }

    @Test
    void sparkUpholdsTheLengthsOfATableThatSiltCreated() {
        SharedTable table = new SharedTable(folder);
        table.silt("""
                CREATE TABLE $t (id INT, c CHAR(3), v VARCHAR(2), s STRUCT<`Tag s`: ARRAY<VARCHAR(1)>, n: DECIMAL(5, 2)>)
                  TBLPROPERTIES (delta.columnMapping.mode = 'name');
                INSERT INTO $t (id, c, v) VALUES (1, 'a', 'éé'), (2, 'b', NULL), (3, 'c', 'x')""");
        table.spark("INSERT INTO $t VALUES (4, 'a', 'y', named_struct('Tag s', array('z'), 'n', 1.5))");
        table.silt("""
                MERGE INTO $t t USING VALUES (2) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET c = 'a';
                DELETE FROM $t WHERE c = 'c  '""");
        table.maintain();

        table.assertBothGive("SELECT id FROM $t WHERE c = 'a' ORDER BY id", 1, 2, 4);

        String tooLong = "INSERT INTO $t (id, s) VALUES (5, named_struct('Tag s', array('zz'), 'n', 1))";
        assertThatThrownBy(() -> table.spark(tooLong)).hasMessageContaining("length");
        assertThatThrownBy(() -> table.silt(tooLong)).hasMessageContaining("too long for VARCHAR(1)");
    }
}
