package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FuzzTest {
    private static final List<String> SEEDS = List.of(
            "SELECT k , count ( * ) n , sum ( DISTINCT id ) , max ( s ) FROM t WHERE id > 0 GROUP BY k HAVING n > 0 ORDER BY 2 DESC , k LIMIT 3",
            "WITH w ( a , b ) AS ( SELECT id , s . x FROM t VERSION AS OF 1 ) SELECT DISTINCT * FROM w UNION ALL VALUES ( NULL , 2.5 )",
            "EXPLAIN SELECT first ( k , true ) FILTER ( WHERE id > 1 ) , avg ( id ) , min_by ( s , k ) FROM ( SELECT t . * FROM t ) u",
            "SELECT id % 2 , stddev ( id ) , count ( DISTINCT id , NULL ) FROM range ( 1 , 5 ) GROUP BY ALL ORDER BY ALL OFFSET 1",
            "INSERT INTO t PARTITION ( k = 'a' ) ( id , s ) SELECT 3 , named_struct ( 'x' , 1 )",
            "INSERT OVERWRITE t VALUES ( 1 , NULL , 'b' ) , ( 2 , struct ( 4 ) , 'c' )",
            "MERGE INTO t USING ( SELECT 1 id , 'a' k ) u ON t . id = u . id WHEN MATCHED AND u . k = 'b' THEN DELETE WHEN MATCHED THEN UPDATE SET k = u . k WHEN NOT MATCHED THEN INSERT ( id ) VALUES ( u . id )",
            "UPDATE t SET s . x = id + 1 WHERE k = 'a'",
            "DELETE FROM t WHERE id = 3",
            "ALTER TABLE t ALTER COLUMN id COMMENT 'a'",
            "ALTER TABLE t SET TBLPROPERTIES ( 'a' = 1 )",
            "OPTIMIZE t WHERE k = 'a' ZORDER BY ( id )",
            "VACUUM t RETAIN 200 HOURS DRY RUN",
            "RESTORE TABLE t TO VERSION AS OF 1",
            "DESCRIBE HISTORY t LIMIT 2");

    @TempDir
    Path folder;

    @Test
    void mutatedStatementsGiveRowsOrAClearError() {
        Lake lake = lake();
        List<String> words = new ArrayList<>(SEEDS.stream()
                .flatMap(seed -> Stream.of(seed.split(" ")))
                .distinct()
                .toList());
        words.addAll(List.of(
                "?",
                ";",
                "-1",
                "1e308",
                "[",
                "]",
                "''",
                "`x y`",
                "array ( )",
                "map ( 1 , 2 )",
                "INTERVAL 1 DAY",
                "\0",
                "😀"));
        Random random = new Random(8);
        int accepted = 0;
        for (int round = 0; round < 4000; round++) {
            List<String> tokens = new ArrayList<>(
                    List.of(SEEDS.get(random.nextInt(SEEDS.size())).split(" ")));
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(tokens.size());
                String word = words.get(random.nextInt(words.size()));
                switch (random.nextInt(4)) {
                    case 0 -> tokens.remove(at);
                    case 1 -> tokens.add(at, word);
                    default -> tokens.set(at, word);
                }
            }
            String statement = String.join(" ", tokens);
            // A string there is a path, which would lead out of the test's folder.
            if (statement.matches(
                    "(?s).*(FROM|INTO|OVERWRITE|TABLE|OPTIMIZE|VACUUM|RESTORE|HISTORY|DESCRIBE|DESC|USING) '.*")) {
                continue;
            }
            try {
                lake.session.execute(statement).rows();
                accepted++;
            } catch (SiltException e) {
                assertThat(e.getMessage()).as(statement).endsWith(".").doesNotContain("Exception", "#row");
            } catch (RuntimeException e) {
                throw new AssertionError(statement, e);
            }
        }
        assertThat(accepted).isGreaterThan(50);
    }

    @Test
    void textAfterAStatementIsAnErrorAndChangesNothing() {
        Lake lake = lake();
        for (String seed : SEEDS) {
            for (String rest : List.of(" one two three", " )", " SELECT 1", "; SELECT 1", " '", " /* open")) {
                assertThatThrownBy(() -> lake.session.execute(seed + rest), "%s", seed + rest)
                        .hasMessageStartingWith(
                                rest.contains("/*") ? "Silt does not run comments" : "Cannot read the SQL");
            }
        }
        assertThat(lake.run("DESCRIBE HISTORY t")).hasSize(2);
        SEEDS.forEach(lake::run);
    }

    private Lake lake() {
        Lake lake = new Lake(folder);
        lake.run(
                "CREATE TABLE t (id INT, s STRUCT<x: INT>, k STRING) PARTITIONED BY (k) LOCATION 'LAKE/t'; INSERT INTO t VALUES (1, struct(1), 'a'), (2, NULL, 'b')");
        return lake;
    }
}
