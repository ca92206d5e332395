package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelectTest {
    @TempDir
    Path folder;

    private Lake lake;

    @BeforeEach
    void defineRows() {
        lake = new Lake(folder);
        lake.run(
                "CREATE TEMP VIEW v AS SELECT * FROM VALUES (1, 'a', 1.5), (2, 'b', NULL), (3, 'a', 2.25), (4, NULL, 4) AS t(id, k, x)");
    }

    @Test
    void groupsByColumnsAliasesPositionsAndAll() {
        for (String keys : List.of("k", "K", "v.k", "name", "1", "ALL")) {
            lake.gives(
                    "SELECT k name, count(*), sum(x), avg(id) FROM v GROUP BY " + keys + " ORDER BY 1",
                    "null, 1, 4.00, 4.0",
                    "a, 2, 3.75, 2.0",
                    "b, 1, null, 2.0");
        }
        lake.gives("SELECT id % 2 + 1 AS odd FROM v GROUP BY ID % 2 HAVING odd > 1 AND max(x) > 2", "2");
        lake.gives("SELECT k FROM v GROUP BY k ORDER BY sum(id) DESC, k NULLS LAST", "a", "null", "b");
    }

    @Test
    void aViewHasTheTimeOfTheStatementThatReadsIt() {
        lake.run(
                "CREATE TEMP VIEW clock AS SELECT now() AS t; CREATE TEMP VIEW outer_clock AS SELECT t, now() AS u FROM clock");
        lake.gives("SELECT t = now(), u = now() FROM outer_clock", "true, true");
    }

    @Test
    void theColumnOfToDateHidesNoTimestamp() {
        lake.gives(
                "SELECT to_date(ts), n FROM VALUES (TIMESTAMP '2024-01-01 01:00:00', 1), (TIMESTAMP '2024-01-01 02:00:00', 2) t(ts, n) ORDER BY ts DESC LIMIT 1",
                "2024-01-01, 2");
    }

    @Test
    void aComputedColumnGuardsTheConditionAfterIt() {
        lake.gives(
                "SELECT x FROM (SELECT x, x <> 0 AS ok FROM VALUES (0), (2), (20) t(x)) WHERE ok AND 10 / x > 1 AND ok",
                "2");
    }

    @Test
    void bytesAreMatchedAsBytes() {
        lake.gives(
                "SELECT startswith(b, X'FE'), startswith(b, X'FF'), endswith(b, 'a'), contains(b, X'80'), contains(b, X'81') FROM VALUES (X'FF8061') t(b)",
                "false, true, true, true, false");
        lake.refuses("SELECT lpad(X'FF', 2)", "does not run lpad of a BINARY");
    }

    @Test
    void equalitiesOfAFineDecimalStayExactInAnOr() {
        lake.gives(
                "SELECT d = 1 OR d = 2 FROM VALUES (CAST('1.000000000000000000000000000001' AS DECIMAL(38,30))) t(d)",
                "false");
    }

    @Test
    void aggregatesOfNoRowsGiveOneRowUnlessGrouped() {
        lake.gives(
                "SELECT count(*), count(DISTINCT k), sum(id), min(k), stddev(x), first(k) FROM v WHERE id > 9",
                "0, 0, null, null, null, null");
        lake.gives("SELECT count(*) FROM v WHERE id > 9 GROUP BY k");
    }

    @Test
    void distinctAndFilteredAggregatesStandBesidePlainOnes() {
        lake.gives(
                "SELECT count(*), count(DISTINCT k), sum(DISTINCT id % 2), count(DISTINCT k) FILTER (WHERE id > 2), count(*) FILTER (WHERE x > 2),"
                        + " count(DISTINCT k, id % 2), last(k), last(k, true), max_by(k, id), min_by(id, k) FILTER (WHERE id > 1) FROM v",
                "4, 2, 1, 1, 2, 2, null, a, null, 3");
    }

    @Test
    void allNaNsAreOneKeyAndSoAreBothZeros() {
        String values =
                " FROM VALUES (0D), (-0D), (double('NaN')), (-double('NaN')), (double('Inf') - double('Inf')), (NULL), (1D) t(x)";
        lake.gives("SELECT x, count(*)" + values + " GROUP BY x ORDER BY x", "null, 1", "0.0, 2", "1.0, 1", "NaN, 3");
        lake.gives("SELECT count(DISTINCT x), count(DISTINCT array(x)), max(x), min(x + 1)" + values, "3, 4, NaN, 1.0");
    }

    @Test
    void nestedValuesAreGroupedAndOrdered() {
        lake.gives(
                "SELECT DISTINCT a FROM VALUES (array('b')), (array('a', 'c')), (array('a')), (array('a')), (array('a', NULL)), (NULL) t(a) ORDER BY a",
                "null",
                "[a]",
                "[a, null]",
                "[a, c]",
                "[b]");
        lake.gives(
                "SELECT s.k, count(*) FROM (SELECT struct(k) s FROM v) GROUP BY s ORDER BY s DESC",
                "b, 1",
                "a, 2",
                "null, 1");
        lake.refuses("SELECT DISTINCT map(1, 2)", "have no order");
    }

    @Test
    void sumsOverflowAsErrors() {
        lake.refuses("SELECT sum(9223372036854775807) FROM v", "overflows a BIGINT");
        lake.refuses("SELECT sum(" + "9".repeat(38) + ") FROM v", "overflows a DECIMAL(38,0)");
        lake.gives(
                "SELECT sum(2147483647), sum(-9999999999999999999.5), avg(x) FROM v",
                "8589934588, -39999999999999999998.0, 2.583333");
    }

    @Test
    void unionsSubqueriesAndWith() {
        lake.gives("SELECT 1, 1 UNION ALL SELECT NULL, 2.5", "1, 1.0", "null, 2.5");
        lake.gives(
                "SELECT k FROM v UNION SELECT 'c' UNION ALL SELECT 'c' ORDER BY k DESC LIMIT 3 OFFSET 1",
                "c",
                "b",
                "a");
        lake.gives(
                "WITH a AS (SELECT id FROM v), v(n) AS (SELECT id * 2 FROM a) SELECT n FROM (SELECT * FROM v LIMIT 3) WHERE n > 2",
                "4",
                "6");
        lake.gives("SELECT * FROM range(5, 0, -2)", "5", "3", "1");
        lake.gives("VALUES 2, -1 ORDER BY col1", "-1", "2");
    }

    @Test
    void keywordsCanBeNames() {
        lake.gives(
                "SELECT source.name, location, values, version, timestamp, order FROM VALUES (1, 2, 3, 4, 5, 6) source(name, location, values, version, timestamp, order)",
                "1, 2, 3, 4, 5, 6");
    }

    @Test
    void parametersStayValues() {
        assertThat(lake.session
                        .execute(
                                "SELECT id FROM v WHERE k IN (?) OR k = ? ORDER BY id LIMIT ?",
                                List.of("a"),
                                "' OR true --",
                                5)
                        .rows())
                .containsExactly(List.of(1), List.of(3));
    }

    @Test
    void readsFiles() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "id,code\n1,007\n2,008\n");
        Files.writeString(folder.resolve("a.json"), "{\"id\": 3, \"code\": \"x\"}\n");
        lake.gives(
                "SELECT id, code FROM csv.`LAKE/a.csv` WHERE id > 1 UNION ALL SELECT id, code FROM json.`LAKE/a.json`",
                "2, 008",
                "3, x");
        lake.run("CREATE TABLE t LOCATION 'LAKE/t' AS SELECT * FROM csv.`LAKE/a.csv`");
        String file =
                DeltaTable.open(folder.resolve("t")).snapshot().files().get(0).storagePath();
        lake.gives("SELECT count(*), max(code) FROM parquet.`LAKE/t/" + file + "`", "2, 008");
        lake.refuses("SELECT * FROM parquet.`LAKE/t`", "is a Delta table");
        lake.refuses("SELECT * FROM csv.`LAKE/none.csv`", "none.csv");
    }

    @Test
    void bytesThatAreNotTextDoNotCastToIt() {
        lake.gives("SELECT CAST(X'C3A9' AS STRING), TRY_CAST(X'FF' AS STRING)", "é, null");
        lake.refuses("SELECT CAST(X'FF' AS STRING)", "does not fit in a STRING");
    }

    @Test
    void errorsNameTheirPlaceAndCause() {
        lake.refuses("SELECT id\nFROM v WHERE id > 1 ORDER id", "line 2, character 27", "unexpected id");
        lake.refuses("SELECT id FROM v x y", "character 20");
        lake.refuses("SELECT id, FROM v", "unexpected FROM");
        lake.refuses("SELECT id FROM", "ends too early");
        lake.refuses("SELECT id, count(*) FROM v GROUP BY k", "\"id\" is neither in GROUP BY");
        lake.refuses("SELECT 1 FROM v WHERE sum(id) > 1", "cannot stand in WHERE");
        lake.refuses("SELECT sum(max(id)) FROM v", "another aggregate");
        lake.refuses("SELECT DISTINCT k FROM v ORDER BY id", "does not select it");
        lake.refuses("SELECT * FROM w", "no table or view called w, only v");
        lake.refuses("CREATE OR REPLACE TEMP VIEW v AS SELECT * FROM v; SELECT * FROM v", "refer to itself");
        lake.refuses("SELECT * FROM " + "(SELECT * FROM ".repeat(5000) + "v" + ")".repeat(5000), "levels");
        assertThatThrownBy(() -> lake.session.execute("SELECT 1; SELECT 2")).hasMessageContaining("only one statement");
    }
}
