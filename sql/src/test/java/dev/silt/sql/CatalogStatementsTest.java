package dev.silt.sql;

import dev.silt.table.SiltContext;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogStatementsTest {
    @TempDir
    Path folder;

    private Lake session() {
        return new Lake(
                folder, SiltContext.defaults().withCatalog("lake", Map.of("type", "folder", "path", folder + "/lake")));
    }

    @Test
    void namesOutliveTheSession() {
        session()
                .run(
                        "CREATE SCHEMA sales; USE sales; CREATE TABLE orders (id INT); INSERT INTO orders VALUES (1);"
                                + "CREATE TABLE sales.`order-copy` AS SELECT * FROM lake.sales.orders; CREATE SCHEMA IF NOT EXISTS lake.sales");

        Lake next = session();
        next.gives("SHOW CATALOGS", "lake");
        next.gives("SHOW SCHEMAS", "sales");
        next.gives("SHOW TABLES IN sales", "sales, order-copy, false", "sales, orders, false");
        next.gives("SHOW TABLES FROM lake.sales LIKE '*S|x'", "sales, orders, false");
        next.gives("SELECT `order-copy`.id FROM lake.sales.`order-copy`", "1");
        next.refuses("CREATE TABLE sales.orders (id INT)", "already");
        next.refuses("CREATE SCHEMA sales", "already");
        next.gives("CREATE OR REPLACE TABLE sales.orders AS SELECT 2 AS id; SELECT * FROM sales.orders", "2");
        next.gives("SELECT * FROM sales.orders VERSION AS OF 1", "1");
    }

    @Test
    void dropDeletesNoFileAndOtherSessionsSeeTheNextTable() {
        Lake one = session();
        Lake other = session();
        one.run("CREATE SCHEMA s; USE lake.s; CREATE TABLE t AS SELECT 1 AS id");
        other.gives("SELECT * FROM s.t", "1");
        one.refuses("DROP VIEW t", "no table or view");
        one.run("DROP TABLE t; DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT 2 AS id");

        other.gives("SELECT * FROM s.t", "2");
        other.run("CREATE TABLE s.old LOCATION 'LAKE/lake/s/t'; CREATE TABLE s.away (id INT) LOCATION 'LAKE/away'");
        one.gives("INSERT INTO away SELECT * FROM old; SELECT * FROM delta.`LAKE/away`", "1");
        one.refuses("CREATE OR REPLACE TABLE away (id INT) LOCATION 'LAKE/other'", "already, at");
    }

    @Test
    void theSessionsOwnNamesComeFirst() {
        Lake lake = session();
        lake.run(
                "CREATE SCHEMA s; USE SCHEMA s; CREATE TABLE t AS SELECT 1 AS id; CREATE TEMP VIEW t AS SELECT 2 AS id");

        lake.gives("SHOW TABLES", "s, t, false", ", t, true");
        lake.gives("SELECT * FROM t", "2");
        lake.gives("DROP VIEW t; SELECT * FROM t", "1");
    }

    @Test
    void whatIsMissingIsNamed() {
        Lake lake = session();
        lake.refuses("USE nope", "no schema called lake.nope");
        lake.refuses("USE CATALOG nope", "no catalog called nope");
        lake.refuses("CREATE TABLE nope.t (id INT)", "no schema called lake.nope");
        lake.refuses("CREATE TABLE t (id INT)", "run USE first");
        lake.refuses("CREATE SCHEMA `../up`", "cannot be the name");
        lake.refuses("SELECT * FROM lake.s.t", "lake.s.t is not a table in its catalog");
        lake.refuses("SELECT * FROM delta.`lake.s.t`", "lake.s.t is not a Delta table");
        new Lake(folder).refuses("SHOW SCHEMAS", "There is no catalog");
    }
}
