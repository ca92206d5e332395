package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlterTableTest {
    @TempDir
    Path folder;

    private Lake lake;

    @BeforeEach
    void createTable() {
        lake = new Lake(folder);
        lake.run(
                "CREATE TABLE t (id INT NOT NULL, at STRUCT<x: INT>) LOCATION 'LAKE/t'; INSERT INTO t VALUES (1, struct(2))");
    }

    @Test
    void changesColumns() {
        lake.gives("""
                ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = true);
                ALTER TABLE t ADD COLUMNS (a STRING AFTER id, at.y DATE FIRST, b INT);
                ALTER TABLE t RENAME COLUMN id TO `the id`;
                ALTER TABLE t ALTER COLUMN `the id` TYPE BIGINT;
                ALTER TABLE t ALTER COLUMN `the id` DROP NOT NULL;
                ALTER TABLE t ALTER COLUMN a COMMENT 'note';
                ALTER TABLE t CHANGE a FIRST;
                ALTER TABLE t DROP COLUMN b;
                DESCRIBE t""", "a, STRING, note", "the id, BIGINT, null", "at, STRUCT<y: DATE, x: INT>, null");
        lake.gives(
                "INSERT INTO t (a) VALUES ('z'); SELECT `the id`, at.* FROM t ORDER BY 1",
                "null, null, null",
                "1, null, 2");
    }

    @Test
    void addsAndDropsConstraintsAndProperties() {
        lake.run("ALTER TABLE t ADD CONSTRAINT small CHECK (id < 5); ALTER TABLE t SET TBLPROPERTIES (a = 1, b = 2)");
        lake.refuses("INSERT INTO t VALUES (5, NULL)", "small");
        lake.gives(
                "ALTER TABLE t DROP CONSTRAINT small; ALTER TABLE t DROP CONSTRAINT IF EXISTS small; ALTER TABLE t UNSET TBLPROPERTIES (a); SHOW TBLPROPERTIES t",
                "b, 2");
    }

    @Test
    void setsClustering() {
        assertThat(lake.run(
                                "CREATE TABLE c CLUSTER BY (id, at.x) LOCATION 'LAKE/c' AS SELECT * FROM t; DESCRIBE DETAIL c")
                        .get(0))
                .contains("[id, at.x]");
        assertThat(lake.run("ALTER TABLE c CLUSTER BY (at.x); DESCRIBE DETAIL c")
                        .get(0))
                .contains("[at.x]");
        assertThat(lake.run("INSERT INTO c VALUES (3, struct(4)); OPTIMIZE c; OPTIMIZE c FULL")
                        .get(0))
                .startsWith("4, 1, 1, ");
        assertThat(lake.run("ALTER TABLE c CLUSTER BY NONE; DESCRIBE DETAIL c").get(0))
                .doesNotContain("at.x");
    }
}
