package dev.silt.sql;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NestedValuesTest {
    private static final String LON_FIRST = "named_struct('lon', 4.9D, 'lat', 52.4D)";
    private static final String UPSERT =
            " ON t.id = u.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

    private Lake lake;

    @BeforeEach
    void create(@TempDir Path folder) {
        lake = new Lake(folder);
        lake.run("CREATE TABLE t (id INT, s STRUCT<lat: DOUBLE, lon: DOUBLE>) LOCATION 'LAKE/t'");
    }

    @Test
    void aStarKeepsTheFieldsThatTheSourceLacksUnderSchemaEvolution() {
        lake.run("INSERT INTO t VALUES (1, struct(1, 2)), (2, struct(1, 2))");
        String source = " INTO t USING VALUES (1, named_struct('lat', 9)), (2, NULL) u (id, s)" + UPSERT;
        lake.refuses("MERGE" + source, "no \"s.lon\"", "SCHEMA EVOLUTION");
        lake.run("MERGE WITH SCHEMA EVOLUTION" + source);
        lake.gives("SELECT s FROM t ORDER BY id", "{lat=9.0, lon=2.0}", "{lat=null, lon=2.0}");
    }

    @Test
    void anInsertWithTheTablesNamesAndTypesPairsFieldsByName() {
        lake.run("INSERT INTO t SELECT 1 AS id, " + LON_FIRST + " AS s");
        lake.run("INSERT INTO t BY NAME SELECT named_struct('lon', '4.9', 'lat', 52.4) AS s, 2L AS id");
        lake.gives("SELECT s.lat FROM t", "52.4", "52.4");
    }

    @Test
    void anInsertByPositionRefusesTheTablesFieldsInAnotherOrder() {
        lake.refuses("INSERT INTO t (id, s) SELECT 1 AS id, " + LON_FIRST + " AS s", "\"s.lon\"", "BY NAME");
        lake.refuses("INSERT INTO t VALUES (1, " + LON_FIRST + ")", "\"s.lon\"", "by position");
        lake.refuses("INSERT INTO t SELECT 1L AS id, " + LON_FIRST + " AS s", "\"s.lon\"");
        lake.run("INSERT INTO t (s, id) VALUES (struct('52.4', 4.9), 1)");
        lake.gives("SELECT * FROM t", "1, {lat=52.4, lon=4.9}");
    }

    @Test
    void aStarCastsOnlyTheValuesThatItStores() {
        lake.run("CREATE TABLE n (id INT, v INT) LOCATION 'LAKE/n'; INSERT INTO n VALUES (1, 0)");
        lake.run("MERGE INTO n t USING VALUES (1, '7'), (2, '8') u (id, v)" + UPSERT);
        lake.run("MERGE INTO n t USING VALUES (1, 'x') u (id, v) ON t.id = u.id WHEN NOT MATCHED THEN INSERT *");
        lake.refuses("MERGE INTO n t USING VALUES (1, 'x') u (id, v)" + UPSERT, "x", "INT");
        lake.gives("SELECT * FROM n ORDER BY id", "1, 7", "2, 8");
    }

    @Test
    void aBareNullFitsAFieldOfAnyType() {
        lake.run("CREATE TABLE n (s STRUCT<a: ARRAY<INT>, b: INT>) LOCATION 'LAKE/n'");
        lake.run("INSERT INTO n VALUES (struct(NULL, 1)); UPDATE n SET s = named_struct('b', s.b + 1, 'a', NULL)");
        lake.gives("SELECT s FROM n", "{a=null, b=2}");
    }
}
