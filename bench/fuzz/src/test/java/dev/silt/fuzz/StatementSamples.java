package dev.silt.fuzz;

import dev.silt.sql.SqlResult;
import dev.silt.sql.SqlSession;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Script;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.parser.TableName;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** SQL statements. All are parsed, and those that stay inside a table in memory are run. */
final class StatementSamples {
    private static final String STATEMENTS = """
            SELECT name, count(*) n, sum(DISTINCT id), max(s) FROM t WHERE id > 0 GROUP BY name HAVING n > 0 ORDER BY 2 DESC, name LIMIT 3
            WITH w (a, b) AS (SELECT id, s.x FROM t VERSION AS OF 1) SELECT DISTINCT * FROM w UNION ALL VALUES (NULL, 2.5)
            SELECT first(name, true) FILTER (WHERE id > 1), avg(s.x), min_by(s, at), stddev(id), count_if(id > 1) FROM (SELECT t.* FROM t) u
            SELECT a % 2, sum(b), avg(b), max(b), count(DISTINCT a, b) FROM VALUES (1, 2.5), (2, NULL) v (a, b) GROUP BY ALL ORDER BY ALL OFFSET 1
            SELECT * EXCEPT (s), row_number() OVER (PARTITION BY day ORDER BY id DESC NULLS LAST) n FROM t
            SELECT id, explode(array(name, 'a')) AS e FROM t LIMIT 5
            EXPLAIN SELECT * FROM table_changes('t', 1, 2) WHERE id = 1
            SELECT * FROM t TIMESTAMP AS OF '1970-01-01 00:00:00.002' WHERE at > '1970-01-01' AND name LIKE 'n1%'
            SELECT * FROM range(1, 5)
            INSERT INTO t PARTITION (day = '2024-02-01') (id, s) SELECT 3, named_struct('x', 1)
            INSERT OVERWRITE t VALUES (1, NULL, 'b', DEFAULT, NULL), (2, struct(4), 'c', now(), '2024-02-01')
            INSERT INTO t REPLACE WHERE id = 1 SELECT * FROM t WHERE id = 1
            MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 id, 'a' k) u ON t.id = u.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
            MERGE INTO t USING (SELECT 1 id) u ON t.id = u.id WHEN NOT MATCHED THEN INSERT (id) VALUES (u.id) WHEN NOT MATCHED BY SOURCE AND t.id > 9 THEN DELETE
            UPDATE t SET s.x = id + 1, name = 'a' WHERE year(day) = 2024
            DELETE FROM t WHERE id IN (3, 4)
            ALTER TABLE t ADD COLUMNS (s.y ARRAY<INT> COMMENT 'a' FIRST, c VARCHAR(3) AFTER id)
            ALTER TABLE t ALTER COLUMN id SET DEFAULT 1
            ALTER TABLE t ADD CONSTRAINT known CHECK (id >= 0)
            ALTER TABLE t SET TBLPROPERTIES ('delta.checkpointInterval' = 1, 'delta.logRetentionDuration' = '2 days')
            OPTIMIZE t WHERE day = '2024-01-31' ZORDER BY (id, s.x)
            VACUUM t RETAIN 200 HOURS DRY RUN
            RESTORE TABLE t TO VERSION AS OF 1
            DESCRIBE HISTORY t LIMIT 2
            SHOW PARTITIONS t
            CREATE OR REPLACE TEMPORARY VIEW v (a) AS SELECT id FROM csv.`a.csv`
            CREATE TABLE IF NOT EXISTS u (id INT NOT NULL, d DATE) USING DELTA CLUSTER BY (id) LOCATION 'u' COMMENT 'a' TBLPROPERTIES ('a' = 'b')
            CREATE TABLE u DEEP CLONE t VERSION AS OF 1
            CONVERT TO DELTA parquet.`u` PARTITIONED BY (d DATE)""";

    private StatementSamples() {}

    static List<Sample> all(Path folder) throws IOException {
        MemoryStorage table = SampleTable.in(folder);
        return STATEMENTS
                .lines()
                .map(statement -> Sample.ofText(statement, statement, text -> run(text, table)))
                .toList();
    }

    private static void run(String text, MemoryStorage table) {
        if (isSafe(Script.single(text))) {
            SqlSession session = new SqlSession(MemoryStorage.CONTEXT);
            try (SqlResult result = session.register("t", table.copy().table()).execute(text)) {
                result.rows();
            }
        }
    }

    /** False if a statement or a part of one may name a real file, or may rightly run for years as {@code range} can. */
    static boolean isSafe(Object part) {
        if (part instanceof Statement.CreateTable
                || part instanceof Statement.CreateView
                || part instanceof Statement.CreateSchema
                || part instanceof Statement.Convert
                || part instanceof Query.Range
                || (part instanceof TableName name && name.format() != null)) {
            return false;
        }
        if (part instanceof Collection<?> parts) {
            return parts.stream().allMatch(StatementSamples::isSafe);
        }
        return !(part instanceof Record)
                || Stream.of(part.getClass().getRecordComponents())
                        .allMatch(component -> isSafe(valueOf(component, part)));
    }

    private static Object valueOf(RecordComponent component, Object part) {
        try {
            return component.getAccessor().invoke(part);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(component.toString(), e);
        }
    }
}
