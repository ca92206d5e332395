package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.verify.Verify;
import dev.silt.sql.sync.Sync;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityStatementsTest {
    private static final String ROWS = "SELECT * FROM t ORDER BY k";

    @TempDir
    Path folder;

    private Lake lake;

    @BeforeEach
    void startSession() {
        lake = new Lake(folder);
    }

    private void create(String identity) {
        lake.run("CREATE TABLE t (id BIGINT GENERATED " + identity + " NOT NULL, k STRING) LOCATION 'LAKE/t'"
                + " TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.columnMapping.mode = 'name')");
    }

    @Test
    void smallWritesCountFromTheStartWithoutGaps() {
        create("ALWAYS AS IDENTITY (INCREMENT BY -5 START WITH 10)");
        lake.run(
                "INSERT INTO t (k) VALUES ('a'), ('b'); INSERT INTO t VALUES (DEFAULT, 'c'); INSERT INTO t VALUES (NULL, 'd')");

        lake.gives(ROWS, "10, a", "5, b", "0, c", "-5, d");
        lake.refuses("INSERT INTO t VALUES (-10, 'e')", "\"id\"", "GENERATED ALWAYS AS IDENTITY");
        lake.refuses("UPDATE t SET id = 1", "identity column");
        lake.refuses(
                "MERGE INTO t USING (SELECT 'a' AS k) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET id = DEFAULT",
                "identity column");
    }

    @Test
    void generatedIdsPassOverThoseThatWereGiven() {
        create("BY DEFAULT AS IDENTITY (START WITH 1 INCREMENT BY 10)");
        lake.run("""
                INSERT INTO t VALUES (-7, 'a');
                INSERT INTO t (k) VALUES ('b');
                INSERT INTO t VALUES (DEFAULT, 'c'), (11, 'd');
                INSERT INTO t VALUES (95, 'e');
                INSERT INTO t (k) VALUES ('f')""");

        lake.gives(ROWS, "-7, a", "1, b", "21, c", "11, d", "95, e", "111, f");
    }

    @Test
    void aMergeNumbersItsInsertsKeepsOtherIdsAndRecordsTheStoredOnes() {
        create("ALWAYS AS IDENTITY");
        lake.run("""
                INSERT INTO t (k) VALUES ('a'), ('b');
                MERGE INTO t USING VALUES (9, 'a'), (NULL, 'c') s (id, k) ON t.k = s.k
                  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
                MERGE INTO t USING VALUES ('d') s (k) ON t.k = s.k WHEN NOT MATCHED THEN INSERT *;
                UPDATE t SET k = 'bb' WHERE id = 2""");

        lake.gives(ROWS, "1, a", "2, bb", "3, c", "4, d");
        lake.gives(
                "SELECT id, k FROM table_changes('t', 3) WHERE _change_type IN ('insert', 'update_postimage') ORDER BY k",
                "1, a",
                "2, bb",
                "3, c",
                "4, d");
        assertThat(Verify.of(DeltaTable.open(folder.resolve("t"))).deep().run().faults())
                .isEmpty();
    }

    @Test
    void verifyFindsIdsPastTheMark() throws IOException {
        create("ALWAYS AS IDENTITY");
        lake.run("INSERT INTO t (k) VALUES ('a'), ('b')");
        Path log = folder.resolve("t/_delta_log");
        Path reservation = log.resolve("00000000000000000001.json");
        Files.writeString(
                reservation, Files.readString(reservation).replace("highWaterMark\\\":2", "highWaterMark\\\":1"));
        Files.deleteIfExists(log.resolve("00000000000000000001.crc"));
        Files.deleteIfExists(log.resolve("00000000000000000002.crc"));

        assertThat(Verify.of(DeltaTable.open(folder.resolve("t"))).deep().run().faults())
                .singleElement()
                .asString()
                .contains("\"id\" has ids up to 2, past its high-water mark, 1");
    }

    @Test
    void aConstraintSeesTheNewIds() {
        create("ALWAYS AS IDENTITY");
        lake.run("ALTER TABLE t ADD CONSTRAINT few CHECK (id < 2); INSERT INTO t (k) VALUES ('a')");

        lake.refuses("INSERT INTO t (k) VALUES ('b')", "few", "id is 2");
    }

    @Test
    void noIdComesBackAfterARestoreAReplacementOrARename() {
        create("ALWAYS AS IDENTITY");
        lake.run("""
                INSERT INTO t (k) VALUES ('a');
                ALTER TABLE t RENAME COLUMN id TO n;
                INSERT INTO t (k) VALUES ('b');
                RESTORE t TO VERSION AS OF 2;
                INSERT INTO t (k) VALUES ('c')""");
        lake.gives(ROWS, "1, a", "3, c");

        lake.run(
                "CREATE OR REPLACE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY, k STRING); INSERT INTO t (k) VALUES ('d')");
        lake.gives(ROWS, "4, d");
    }

    @Test
    void aCloneCountsOnAndATableLikeItStartsAnew() {
        create("ALWAYS AS IDENTITY");
        lake.run("""
                INSERT INTO t (k) VALUES ('a');
                CREATE TABLE c DEEP CLONE t LOCATION 'LAKE/c';
                INSERT INTO t (k) VALUES ('b');
                CREATE OR REPLACE TABLE c DEEP CLONE t;
                INSERT INTO c (k) VALUES ('c');
                CREATE TABLE l LIKE t LOCATION 'LAKE/l';
                INSERT INTO l (k) VALUES ('l')""");

        lake.gives("SELECT * FROM c ORDER BY k", "1, a", "2, b", "3, c");
        lake.gives("SELECT * FROM l", "1, l");
    }

    @Test
    void aSyncNumbersItsTargetsRowsAndCopiesItsSourcesIds() {
        create("ALWAYS AS IDENTITY");
        lake.run("CREATE TABLE u LOCATION 'LAKE/u' AS SELECT 'a' AS k");
        DeltaTable numbered = DeltaTable.open(folder.resolve("t"));
        for (String key : new String[] {"b", "c"}) {
            Sync.of(DeltaTable.open(folder.resolve("u")), numbered).on("k").run();
            Sync.of(numbered, DeltaTable.at(folder.resolve("copy").toString())).run();
            lake.run("INSERT INTO u VALUES ('" + key + "')");
        }

        lake.gives("SELECT * FROM delta.`LAKE/copy` ORDER BY k", "1, a", "2, b");
    }

    @Test
    void theLastIdsAreUsedAndThenWritesAreRefused() {
        create("BY DEFAULT AS IDENTITY (START WITH 9223372036854775803 INCREMENT BY 2)");
        lake.run("INSERT INTO t (k) VALUES ('a'), ('b')");
        lake.refuses("INSERT INTO t (k) VALUES ('c'), ('d')", "1 ids left", "overflows");
        lake.run("INSERT INTO t (k) VALUES ('c')");
        lake.refuses("INSERT INTO t (k) VALUES ('d')", "0 ids left");

        lake.gives("SELECT max(id), count(*) FROM t", Long.MAX_VALUE + ", 3");
    }

    @Test
    void definitionsThatDeltaForbidsAreRefused() {
        String start = "CREATE TABLE delta.`LAKE/x` (k INT, id ";
        lake.refuses(start + "INT GENERATED ALWAYS AS IDENTITY)", "BIGINT");
        lake.refuses(start + "BIGINT GENERATED ALWAYS AS IDENTITY (INCREMENT BY 0))", "by 0");
        lake.refuses(start + "BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 1.5))", "whole number");
        lake.refuses(start + "BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 1 START WITH 2))", "each once");
        lake.refuses(start + "BIGINT GENERATED ALWAYS AS IDENTITY DEFAULT 1)", "only one");
        lake.refuses(start + "BIGINT GENERATED ALWAYS AS IDENTITY) PARTITIONED BY (id)", "partition column");
        lake.refuses(
                start + "BIGINT GENERATED ALWAYS AS IDENTITY, g BIGINT GENERATED ALWAYS AS (id))", "not generated");
        create("ALWAYS AS IDENTITY");
        lake.refuses("ALTER TABLE t ADD COLUMN n BIGINT GENERATED ALWAYS AS IDENTITY", "generated");
        lake.refuses("ALTER TABLE t ALTER COLUMN id SET DEFAULT 1", "generated");
    }
}
