package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.vector.Batch;
import dev.silt.table.SiltContext;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadingSqlTest {
    @TempDir
    Path folder;

    private Lake lake;

    @BeforeEach
    void createTable() {
        lake = new Lake(folder);
        lake.run("""
                CREATE TABLE t (id INT, v STRING, day DATE) PARTITIONED BY (day) LOCATION 'LAKE/t'
                  TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.columnMapping.mode = 'name');
                INSERT INTO t VALUES (1, 'a', DATE '2024-02-01'), (2, 'b', NULL), (3, 'c', DATE '2024-01-31')""");
    }

    @Test
    void aMergeTakesTheNewestRowOfEachKeyFromAWith() {
        lake.gives("""
                WITH events (id, v, at) AS (VALUES (1, 'old', 1), (1, 'new', 2), (4, 'late', NULL), (4, 'd', 0)),
                  numbered AS (SELECT *, row_number() OVER (PARTITION BY id ORDER BY at DESC) n FROM events)
                MERGE INTO t USING (SELECT * FROM numbered WHERE n = 1) s ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, s.v);
                WITH more AS (SELECT 5, 'e', NULL) INSERT INTO t SELECT * FROM more;
                WITH gone AS (SELECT 2 id) MERGE INTO t USING gone ON t.id = gone.id WHEN MATCHED THEN DELETE;
                SELECT id, v FROM t ORDER BY id""", "1, new", "3, c", "4, d", "5, e");
    }

    @Test
    void rowNumbersRunOnAcrossBatchesAndASpill() {
        new Lake(folder, SiltContext.defaults().withMemoryBudget(8 << 20))
                .gives("""
                        SELECT k, count(*), max(n), count_if(n <> (299999 - id) div 3 + 1) FROM (
                          SELECT id, id % 3 k, md5(string(id)) pad,
                            row_number() OVER (PARTITION BY string(id % 3) ORDER BY id DESC) n FROM range(300000))
                        WHERE pad <> '' GROUP BY k ORDER BY k""", "0, 100000, 100000, 0", "1, 100000, 100000, 0", "2, 100000, 100000, 0");
    }

    @Test
    void aFilterOutsideDoesNotChangeTheNumbers() {
        lake.gives("SELECT n FROM (SELECT id, row_number() OVER (ORDER BY id) n FROM t) WHERE id = 3", "3");
    }

    @Test
    void explodeCutsItsBatchesInsideALongList() {
        long rows = 0;
        try (SqlResult result = lake.session.execute(
                "SELECT big, explode(parts) FROM (SELECT repeat(string(id), 100000) big, split(repeat('x,', 499), ',') parts FROM range(2))")) {
            for (Batch batch = result.next(); batch != null; batch = result.next()) {
                assertThat(batch.bytes()).isLessThan(2L * Batch.TARGET_BYTES);
                rows += batch.size();
            }
        }
        assertThat(rows).isEqualTo(1000);
    }

    @Test
    void explodeWithoutElementsKeepsRowsOnlyIfOuter() {
        lake.gives("SELECT id, explode(CAST(NULL AS ARRAY<INT>)) FROM t");
        lake.gives("SELECT id, explode_outer(CAST(NULL AS MAP<INT, INT>)) FROM t WHERE id = 1", "1, null, null");
        lake.gives("SELECT count(*) FROM (SELECT explode(array(1, 2)) FROM t)", "6");
    }

    @Test
    void aWrongExplodeIsRefused() {
        lake.refuses("SELECT explode(id) FROM t", "takes an ARRAY or a MAP", "INT");
        lake.refuses("SELECT explode(map(1, 2)) AS x", "two columns");
        lake.refuses("SELECT explode(array(max(id))) FROM t", "aggregate");
    }

    @Test
    void theNewKeywordsAreStillNames() {
        lake.gives("SELECT explode, row_number over FROM VALUES (1, 2) partitions (explode, row_number)", "1, 2");
    }

    @Test
    void truncateKeepsTheTableAndItsHistory() {
        lake.gives("TRUNCATE TABLE t", "2, 3");
        lake.gives("SELECT count(*) FROM t UNION ALL SELECT count(*) FROM t VERSION AS OF 1", "0", "3");
        lake.gives("SHOW PARTITIONS t");
    }

    @Test
    void likeCopiesTheDefinitionAndNoRow() {
        lake.run("ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0); CREATE TABLE u LIKE t LOCATION 'LAKE/u'");
        lake.gives("SELECT count(*) FROM u", "0");
        assertThat(lake.run("SHOW TBLPROPERTIES u")).isEqualTo(lake.run("SHOW TBLPROPERTIES t"));
        lake.gives("INSERT INTO u SELECT * FROM t WHERE id = 1; SHOW PARTITIONS u", "2024-02-01");
        lake.refuses("INSERT INTO u VALUES (0, 'a', NULL)", "positive");
        lake.refuses("CREATE TABLE w LIKE t LOCATION 'LAKE/u'", "is a table already");
    }

    @Test
    void deepCloneCopiesAVersionAndOrReplaceBringsItUpToDate() {
        lake.run("DELETE FROM t WHERE id = 1; CREATE TABLE u DEEP CLONE t VERSION AS OF 1 LOCATION 'LAKE/u'");
        lake.gives("SELECT count(*) FROM u", "3");
        lake.gives("CREATE OR REPLACE TABLE u CLONE t; SELECT id FROM u ORDER BY id", "2", "3");
        lake.refuses("CREATE TABLE delta.`LAKE/w` CLONE t PARTITIONED BY (v)", "only a LOCATION and TBLPROPERTIES");
    }

    @Test
    void showListsColumnsAndPartitions() {
        lake.gives("SHOW COLUMNS IN t", "id", "v", "day");
        lake.gives("INSERT INTO t SELECT * FROM t; SHOW PARTITIONS t", "null", "2024-01-31", "2024-02-01");
        lake.refuses("CREATE TABLE u (id INT) LOCATION 'LAKE/u'; SHOW PARTITIONS u", "not partitioned");
    }

    @Test
    void tableChangesTakesNamesPathsVersionsAndTimes() {
        lake.run("UPDATE t SET v = 'z' WHERE id = 1; DELETE FROM t WHERE id = 2");
        String select = "SELECT _commit_version, _change_type, v FROM ";
        lake.gives(
                select + "table_changes('t', 2) ORDER BY 1, 3",
                "2, update_preimage, a",
                "2, update_postimage, z",
                "3, delete, b");
        lake.gives(select + "table_changes('delta.`LAKE/t`', 0, 1) WHERE id = 3", "1, insert, c");
        lake.gives(select + "table_changes_by_path('LAKE/t', 3, '2999-01-01')", "3, delete, b");
        lake.gives(select + "table_changes('t', 3, 99)", "3, delete, b");
        lake.refuses(select + "table_changes('t')", "the first version or time");
    }
}
