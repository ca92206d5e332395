package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.DeltaTable;
import dev.silt.table.commit.ConflictException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowChangesTest {
    @TempDir
    Path folder;

    private Lake lake;

    @BeforeEach
    void createTable() {
        lake = new Lake(folder);
        lake.run("""
                CREATE TABLE items (id INT, n BIGINT, at STRUCT<x: INT>) LOCATION 'LAKE/items' TBLPROPERTIES (delta.enableDeletionVectors = true);
                INSERT INTO items SELECT id, id * 10, struct(0) FROM range(1, 6)""");
    }

    @Test
    void aRepeatedKeyIsRefusedWithARemedyInSql() {
        assertThatThrownBy(
                        () -> lake.run(
                                "MERGE INTO items t USING (VALUES (1, 5), (1, 6)) s(id, n) ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = s.n"))
                .hasMessageContainingAll("More than one source row", "row_number")
                .hasMessageNotContaining("sequence");
    }

    @Test
    void mergesWithEveryKindOfClause() {
        lake.gives("""
                MERGE INTO items USING VALUES (1, 0), (2, 5), (8, 8), (9, -1) AS source(id, n) ON items.id = source.id
                WHEN MATCHED AND source.n = 0 THEN DELETE
                WHEN MATCHED THEN UPDATE SET items.n = items.n + source.n, at.x = 1
                WHEN NOT MATCHED BY TARGET AND n > 0 THEN INSERT (id, n) VALUES (id, n)
                WHEN NOT MATCHED BY SOURCE AND id = 3 THEN UPDATE SET n = NULL
                WHEN NOT MATCHED BY SOURCE AND id = 4 THEN DELETE""", "2, 5, 2, 2, 1");
        lake.gives("SELECT id, n, at.x FROM items ORDER BY id", "2, 25, 1", "3, null, 0", "5, 50, 0", "8, 8, null");
    }

    @Test
    void aStarNeedsEveryColumnAndIgnoresOthers() {
        lake.refuses(
                "MERGE INTO items t USING (SELECT 9 id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *", "no \"n\"");
        lake.gives(
                "MERGE INTO delta.`LAKE/items` USING (SELECT 9 id, 1 n, NULL at, 9 extra) ON false WHEN NOT MATCHED THEN INSERT *; SELECT * FROM items WHERE id = 9",
                "9, 1, null");
    }

    @Test
    void updatesDeletesAndPurges() {
        lake.gives("UPDATE items i SET i.n = n / 2 WHERE i.id > 3", "2, 2");
        lake.gives("DELETE FROM items WHERE items.id = 1", "3, 1");
        lake.gives("REORG TABLE items APPLY (PURGE); SELECT count(*), sum(n) FROM items", "4, 95");
        assertThat(DeltaTable.open(folder.resolve("items")).snapshot().files())
                .allMatch(file -> file.deletionVector() == null);
        lake.gives("DELETE FROM items; SELECT count(*) FROM items", "0");
    }

    @Test
    void aMergeFromTheTableItselfConflictsWithAnotherWriter() {
        DeltaTable table = DeltaTable.open(folder.resolve("items"));
        Lake slow = Lake.racing(folder, () -> table.append(List.of(Map.of("id", 7, "n", 99L))));

        assertThatThrownBy(
                        () -> slow.run(
                                "MERGE INTO delta.`LAKE/items` t USING (SELECT id, n + 1 AS n FROM delta.`LAKE/items`) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = s.n"))
                .isInstanceOf(ConflictException.class);

        lake.gives("SELECT sum(n) FROM items", "249");
    }
}
