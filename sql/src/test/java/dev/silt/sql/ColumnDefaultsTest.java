package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.parquet.read.ParquetInput;
import dev.silt.sql.sync.Sync;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.Appender;
import dev.silt.text.TextInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnDefaultsTest {
    private static final String ROWS = "SELECT * FROM t ORDER BY k";

    @TempDir
    Path folder;

    private Lake lake;
    private DeltaTable table;

    record Key(int k) {}

    @BeforeEach
    void createTable() {
        lake = new Lake(folder);
        lake.run(
                "CREATE TABLE t (k INT, s STRING DEFAULT 'new  one', n BIGINT DEFAULT 3 + 4 NOT NULL) LOCATION 'LAKE/t'");
        table = DeltaTable.open(folder.resolve("t"));
    }

    private static List<Map<String, Object>> sparseRows(int first) {
        Map<String, Object> withNull = new HashMap<>(Map.of("K", first + 2));
        withNull.put("S", null);
        return List.of(Map.of("K", first, "S", "a"), Map.of("K", first + 1, "n", 1), withNull);
    }

    @Test
    void anInsertTakesTheDefaultWhereItSaysSoOrLeavesTheColumnOut() {
        lake.run("""
                INSERT INTO t (k) VALUES (1);
                INSERT INTO t VALUES (2, DEFAULT, '5'), (3, NULL, default);
                INSERT INTO t VALUES (4);
                WITH r AS (SELECT 5 AS k) INSERT INTO t SELECT k, DEFAULT, 0 FROM r;
                INSERT INTO t SELECT 6, default, 0 FROM (SELECT 'column' AS default);
                INSERT INTO t VALUES (DEFAULT, DEFAULT, DEFAULT)""");

        lake.gives(
                ROWS,
                "null, new  one, 7",
                "1, new  one, 7",
                "2, new  one, 5",
                "3, null, 7",
                "4, new  one, 7",
                "5, new  one, 0",
                "6, column, 0");
        lake.refuses("INSERT INTO t VALUES (1, 'a', NULL)", "\"n\"", "NOT NULL");
    }

    @Test
    void updateAndMergeTakeItByTheKeywordAndAnInsertClauseAlsoByOmission() {
        lake.run("""
                INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3);
                UPDATE t SET s = DEFAULT WHERE k = 1;
                MERGE INTO t USING VALUES (2), (4), (5) u (k) ON t.k = u.k
                  WHEN MATCHED THEN UPDATE SET t.n = DEFAULT
                  WHEN NOT MATCHED AND u.k = 4 THEN INSERT (k, s) VALUES (u.k, DEFAULT)
                  WHEN NOT MATCHED THEN INSERT (k, s) VALUES (u.k, NULL)
                  WHEN NOT MATCHED BY SOURCE AND t.k = 3 THEN UPDATE SET k = DEFAULT""");

        lake.gives(ROWS, "null, c, 3", "1, new  one, 1", "2, b, 7", "4, new  one, 7", "5, null, 7");
    }

    @Test
    void aMissingKeyTakesItRowByRowAndANullDoesNot() throws IOException {
        table.append(sparseRows(10));
        table.append(sparseRows(20).stream());
        table.merge(sparseRows(30))
                .on("k")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .missingKeysAreNull()
                .run();
        try (Appender appender = table.appender().open();
                Appender upserts =
                        table.appender().upsertOn("k").deleteWhen("k < 0").open()) {
            List<CompletableFuture<Long>> stored =
                    List.of(appender.append(sparseRows(40)), upserts.append(sparseRows(50)));
            appender.flush();
            upserts.flush();
            assertThat(stored).allMatch(CompletableFuture::isDone);
        }
        table.append(TextInput.of(Files.writeString(folder.resolve("rows.json"), """
                {"k": 60, "s": "a"}
                {"k": 61, "n": 1}
                {"k": 62, "s": null}
                """)));

        lake.gives(
                "SELECT k % 10, s, n, count(*) FROM t GROUP BY 1, 2, 3 ORDER BY 1",
                "0, a, 7, 6", "1, new  one, 1, 6", "2, null, 7, 6");
        lake.gives(
                "TRUNCATE TABLE t; INSERT INTO t (k, s) SELECT k, s FROM json.`LAKE/rows.json`; SELECT count(s) FROM t",
                "1");
    }

    @Test
    void recordsAndFilesWithoutTheColumnTakeIt() throws IOException {
        table.append(List.of(new Key(1)));
        table.append(TextInput.of(Files.writeString(folder.resolve("a.csv"), "k,s\n2,\n")));
        lake.run(
                "CREATE TABLE delta.`LAKE/a` AS SELECT 3 AS k; CREATE TABLE delta.`LAKE/b` AS SELECT 4 AS k, CAST(NULL AS STRING) AS s");
        List<Path> files = new ArrayList<>();
        for (String name : List.of("a", "b")) {
            String path = DeltaTable.open(folder.resolve(name))
                    .snapshot()
                    .files()
                    .get(0)
                    .storagePath();
            files.add(Files.copy(folder.resolve(name).resolve(path), folder.resolve(name + ".parquet")));
        }
        table.append(ParquetInput.of(files));

        lake.gives(ROWS, "1, new  one, 7", "2, null, 7", "3, new  one, 7", "4, null, 7");
    }

    @Test
    void aSyncFillsTheColumnsThatOnlyItsTargetHas() {
        lake.run("CREATE TABLE u LOCATION 'LAKE/u' AS SELECT 1 AS k");
        DeltaTable source = DeltaTable.open(folder.resolve("u"));
        Sync.of(source, table).on("k").run();
        lake.run("INSERT INTO u VALUES (2)");
        Sync.of(source, table).run();
        Sync.of(source, table).copyAgain().run();

        lake.gives(ROWS, "1, new  one, 7", "2, new  one, 7");
    }

    @Test
    void theTimeStaysCurrentInAnAppender() {
        lake.run(
                "ALTER TABLE t ADD COLUMN at TIMESTAMP; ALTER TABLE t ALTER COLUMN at SET DEFAULT current_timestamp()");
        Instant between;
        List<CompletableFuture<Long>> stored = new ArrayList<>();
        try (Appender appender = table.appender().open()) {
            stored.add(appender.append(new Key(1)));
            appender.flush();
            between = Instant.now().truncatedTo(ChronoUnit.MICROS);
            stored.add(appender.append(new Key(2)));
        }

        assertThat(stored).allMatch(CompletableFuture::isDone);
        assertThat(lake.session
                        .execute("SELECT k FROM t WHERE at >= ?", between)
                        .rows())
                .containsExactly(List.of(2));
    }

    @Test
    void aDefaultFeedsPartitionsFormulasAndConstraints() {
        lake.run("""
                CREATE TABLE p (k INT, a STRING DEFAULT '', b INT DEFAULT 2, c INT GENERATED ALWAYS AS (b * 2))
                  PARTITIONED BY (a) LOCATION 'LAKE/p';
                ALTER TABLE p ADD CONSTRAINT small CHECK (b < 5);
                INSERT INTO p VALUES (1, DEFAULT, DEFAULT, DEFAULT);
                ALTER TABLE p ALTER COLUMN b SET DEFAULT 9""");

        lake.gives("SELECT * FROM p WHERE a IS NULL", "1, null, 2, 4");
        lake.refuses("INSERT INTO p (k) VALUES (2)", "small");
    }

    @Test
    void changingItTouchesOnlyLaterRows() {
        table.append(List.of(new Key(1)));
        table.alter().setDefault("s", "upper('x')").run();
        table.append(List.of(new Key(2)));
        lake.run("ALTER TABLE t ALTER COLUMN s DROP DEFAULT; INSERT INTO t (k) VALUES (3)");

        lake.gives(ROWS, "1, new  one, 7", "2, X, 7", "3, null, 7");
        table.alter().dropDefault("n").run();
        assertThatThrownBy(() -> table.append(List.of(Map.of("k", 4, "n", 1), Map.of("k", 5))))
                .isInstanceOf(BadRowException.class);
    }

    @Test
    void aDefaultThatCannotHoldIsRefusedWhenItIsSet() {
        lake.refuses("ALTER TABLE t ALTER COLUMN k SET DEFAULT 'x'", "\"k\" cannot have the default 'x'");
        lake.refuses("ALTER TABLE t ALTER COLUMN k SET DEFAULT n", "cannot read a column");
        lake.refuses("ALTER TABLE t ALTER COLUMN s SET DEFAULT uuid()", "uuid()");
        lake.refuses("ALTER TABLE t ALTER COLUMN n SET DEFAULT NULL", "NOT NULL");
        lake.refuses("ALTER TABLE t ADD COLUMN w INT DEFAULT 1", "Add it first");
        lake.refuses("CREATE TABLE delta.`LAKE/v` (v VARIANT DEFAULT parse_json('1'))", "VARIANT");
        lake.refuses("CREATE TABLE delta.`LAKE/v` (v VARCHAR(1) DEFAULT 'ab')", "cannot have the default");
        lake.refuses("CREATE TABLE delta.`LAKE/v` (a INT, v INT GENERATED ALWAYS AS (a) DEFAULT 1)", "generated");
        lake.refuses("CREATE TABLE delta.`LAKE/v` (v STRUCT<a: INT DEFAULT 1>)", "inside a struct");
    }

    @Test
    void anotherEnginesDefaultThatSiltLacksStopsOnlyTheWritesThatNeedIt() throws IOException {
        Path commit = folder.resolve("t/_delta_log/00000000000000000000.json");
        Path copy = Files.createDirectories(folder.resolve("other/_delta_log")).resolve(commit.getFileName());
        Files.writeString(copy, Files.readString(commit).replace("'new  one'", "current_user()"));
        DeltaTable other = DeltaTable.open(folder.resolve("other"));

        assertThat(other.append(List.of(Map.of("s", "a"))).rows()).isOne();
        assertThatThrownBy(() -> other.append(List.of(new Key(1))))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("default of \"s\"", "current_user");
    }
}
