package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.DeltaTable;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.model.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteStatementsTest {
    @TempDir
    Path folder;

    private Lake lake;

    @BeforeEach
    void createTable() {
        lake = new Lake(folder);
        lake.run("""
                CREATE TABLE t (id BIGINT NOT NULL, x DOUBLE COMMENT 'a; b') USING delta PARTITIONED BY (p STRING)
                  COMMENT 'about t' LOCATION 'LAKE/t' TBLPROPERTIES ('owner.team' = 'data', delta.appendOnly = false);
                INSERT INTO t VALUES (1, 1.5, 'a'), (2, NULL, 'b')""");
    }

    @Test
    void describesWhatWasCreated() {
        lake.gives("DESCRIBE t", "id, BIGINT, null", "x, DOUBLE, a; b", "p, STRING, null");
        lake.gives("SHOW TBLPROPERTIES delta.`LAKE/t`", "delta.appendOnly, false", "owner.team, data");
        assertThat(lake.run("DESCRIBE DETAIL t").get(0)).contains("about t", "[p]");
        assertThat(lake.run("DESCRIBE HISTORY 'LAKE/t'"))
                .hasSize(2)
                .last()
                .asString()
                .contains("CREATE TABLE");
        assertThat(lake.run("DESC HISTORY t LIMIT 1"))
                .singleElement()
                .asString()
                .startsWith("1, ")
                .contains("WRITE");
    }

    @Test
    void createNeverDamagesATableUnlessItSaysReplace() {
        lake.refuses("CREATE TABLE t (a INT) LOCATION 'LAKE/other'", "already");
        lake.refuses("CREATE TABLE u (a INT) LOCATION 'LAKE/t'", "another definition");
        lake.refuses("CREATE TABLE delta.`LAKE/t` AS SELECT * FROM t", "already");
        lake.refuses("CREATE TABLE u (a INT)", "LOCATION");
        lake.gives(
                "CREATE TABLE IF NOT EXISTS u LOCATION 'LAKE/t' AS SELECT 1 a; DROP TABLE t; CREATE TABLE t LOCATION 'LAKE/t'; SELECT count(*) FROM t",
                "2");
        lake.gives("CREATE OR REPLACE TABLE t AS SELECT sum(id) total FROM t; SELECT * FROM u", "3");
        lake.gives("SELECT count(*) FROM t VERSION AS OF 1", "2");
    }

    @Test
    void aFailedCreateAsSelectLeavesNoTable() {
        lake.refuses("CREATE TABLE u LOCATION 'LAKE/u' AS SELECT 1 / (id - 2) x FROM t", "zero");
        assertThat(DeltaTable.at(folder.resolve("u").toString()).exists()).isFalse();
    }

    @Test
    void insertsByPositionListNameAndPartition() {
        lake.gives("""
                INSERT INTO t (p, id) VALUES ('c', 3);
                INSERT INTO TABLE t BY NAME SELECT 4 AS X, 4 AS id;
                INSERT INTO t PARTITION (p = 'e') (SELECT 5, 5);
                INSERT OVERWRITE t PARTITION (p = 'a') VALUES (6, 6);
                INSERT INTO t REPLACE WHERE id = 2 SELECT 2, '7', NULL;
                SELECT * FROM t ORDER BY id""", "2, 7.0, null", "3, null, c", "4, 4.0, null", "5, 5.0, e", "6, 6.0, a");
        lake.refuses("INSERT INTO t VALUES (1, 2)", "2 values", "3 columns");
        lake.refuses("INSERT INTO t VALUES (NULL, 1, 'a')", "NOT NULL");
        lake.refuses("INSERT INTO t VALUES (1, 'many', 'a')", "many");
        lake.refuses("INSERT INTO t (id, ID) VALUES (1, 2)", "two columns");
    }

    @Test
    void anOverwriteFromTheTableItselfLosesNoRowOfAnotherWriter() {
        DeltaTable table = DeltaTable.open(folder.resolve("t"));
        Lake slow = Lake.racing(folder, () -> table.append(List.of(Map.of("id", 9L))));

        assertThatThrownBy(() -> slow.run("INSERT OVERWRITE delta.`LAKE/t` SELECT id + 1, x, p FROM delta.`LAKE/t`"))
                .isInstanceOf(ConflictException.class);

        lake.gives("SELECT id FROM t ORDER BY id", "1", "2", "9");
    }

    @Test
    void travelsAndRestoresByTime() throws IOException {
        for (int version = 0; version < 2; version++) {
            Files.setLastModifiedTime(
                    folder.resolve("t/_delta_log/" + "0".repeat(19) + version + ".json"),
                    FileTime.from(Instant.now().minusSeconds(7200 - 3000 * version)));
        }
        Lake fresh = new Lake(folder);
        fresh.gives(
                "INSERT OVERWRITE delta.`LAKE/t` VALUES (7, 7, 'z'); SELECT max(o.id) FROM delta.`LAKE/t` TIMESTAMP AS OF now() - INTERVAL 1 HOUR o",
                "2");
        fresh.gives(
                "RESTORE delta.`LAKE/t` TO TIMESTAMP AS OF now() - INTERVAL 1 HOUR; SELECT count(*) FROM delta.`LAKE/t`",
                "2");
    }

    @Test
    void optimizesSomePartitionsAndVacuumsOnlyPastTheRetention() {
        lake.run("INSERT INTO t SELECT * FROM t");
        assertThat(lake.run("OPTIMIZE t WHERE p = 'a'").get(0)).startsWith("3, 2, 1, ");
        lake.gives("VACUUM t DRY RUN");
        lake.refuses("VACUUM t RETAIN 0 HOURS", "retention");
        lake.refuses("VACUUM t RETAIN 7 DAYS", "only HOURS");
    }

    @Test
    void convertsAFolderOfParquetFiles() throws IOException {
        for (DataFile file : DeltaTable.open(folder.resolve("t")).snapshot().files()) {
            Path copy = folder.resolve("plain").resolve(file.storagePath());
            Files.createDirectories(copy.getParent());
            Files.copy(folder.resolve("t").resolve(file.storagePath()), copy);
        }
        lake.gives("CONVERT TO DELTA parquet.`LAKE/plain` PARTITIONED BY (p STRING)", "0, 2");
        lake.gives("SELECT * FROM delta.`LAKE/plain` ORDER BY id", "1, 1.5, a", "2, null, b");
    }

    @Test
    void aMonthPrunesAFileOnlyIfItsDatesLieInOneYear() {
        lake.run("""
                CREATE TABLE d (day DATE) LOCATION 'LAKE/d';
                INSERT INTO d VALUES ('2025-02-01'), ('2026-01-15'), ('2026-03-01');
                INSERT INTO d VALUES ('2026-02-01'), ('2026-12-31')""");
        lake.gives("SELECT day FROM d WHERE month(day) = 1", "2026-01-15");
        assertThat(lake.run("EXPLAIN SELECT day FROM d WHERE month(day) = 1"))
                .map(String::strip)
                .contains("files: 1 of 2 read, 1 skipped");
    }

    @Test
    void aScriptStopsAtItsFirstError() {
        lake.refuses(
                "INSERT INTO t VALUES (3, 3, ';');\n\nINSERT INTO t VALUES (4, 4 / 0, 'a');\nINSERT INTO t VALUES (5, 5, 'a')",
                "statement on line 3");
        lake.gives("SELECT max(id) FROM t", "3");
    }

    @Test
    void explainShowsFiltersReachingTheTableThroughViewsAndUnions() {
        assertThat(
                        lake.run(
                                "CREATE TEMP VIEW v AS SELECT p AS q FROM t UNION ALL SELECT p FROM t; EXPLAIN SELECT * FROM v WHERE q = 'a'"))
                .filteredOn(line -> line.endsWith("partitions: 1 of 2 read, 1 skipped"))
                .hasSize(2);
    }
}
