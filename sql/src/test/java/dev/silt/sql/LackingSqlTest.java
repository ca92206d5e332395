package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class LackingSqlTest {
    private static Lake lake;

    @BeforeAll
    static void createTable(@TempDir Path folder) {
        lake = new Lake(folder);
        lake.run("CREATE TABLE t LOCATION 'LAKE/t' AS SELECT 1 AS id, 'ab' AS v, array(1) AS a");
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/lacking-sql.txt", delimiter = '#')
    void isRefusedByNameWithWhatToUseInstead(String statement, String construct) {
        assertThatThrownBy(() -> lake.run(statement), "%s", statement)
                .isInstanceOf(SiltException.class)
                .hasMessageMatching(".*Silt does not run " + Pattern.quote(construct) + ".*\\. .+\\.");
    }

    @Test
    void aFunctionThatSiltLacksIsNamedWithAnother() {
        lake.refuses("SELECT rand() FROM t", "no function \"rand\". Use uuid()");
        lake.refuses("SELECT v, soundex(v) FROM t GROUP BY v", "no function \"soundex\". See");
    }

    @Test
    void aSlipBesideSuchWordsIsStillASlip() {
        lake.refuses("SELECT pivot, v FROM t WHERE id = = 1", "unexpected =");
        lake.refuses("SELECT 'TRUNCATE' `JOIN` x FROM t", "unexpected x");
        lake.refuses("SELECT * FROM (SELECT id FROM t", "ends too early");
        lake.gives("SELECT id AS rollup, v AS clone /** a / b * c **/ FROM t AS pivot", "1, ab");
    }

    @Test
    void aStarLeavesOutTheColumnsInItsExcept() {
        lake.gives("SELECT * EXCEPT (A) FROM t", "1, ab");
        lake.gives("SELECT t.* EXCEPT (id, t.a), id + 1 FROM t", "ab, 2");
        lake.gives("SELECT s.* EXCEPT (x) FROM (SELECT named_struct('x', 1, 'y', 2) AS s)", "2");
        lake.refuses("SELECT * EXCEPT (b) FROM t", "\"b\", which is not among the columns");
        lake.refuses("SELECT * EXCEPT (id, v, a) FROM t", "leaves no column");
    }

    @Test
    void likeAnyAndLikeAllTestEachPattern() {
        lake.gives(
                "SELECT v LIKE ANY ('a%'), v ILIKE SOME ('X%', 'A%'), v LIKE ALL ('a%', 'x%') FROM t",
                "true, true, false");
        lake.gives("SELECT v NOT LIKE ANY ('a%', 'x%'), v NOT LIKE ALL ('a%', 'x%') FROM t", "true, false");
    }

    @Test
    void anEmptyArrayOrMapTakesTheTypeOfItsCast() {
        lake.gives("SELECT CAST(array() AS ARRAY<INT>), map()::MAP<STRING, INT> FROM t", "[], {}");
    }
}
