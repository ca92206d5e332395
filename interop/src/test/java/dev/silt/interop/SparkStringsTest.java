package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark's strings that do not compare by their bytes. */
class SparkStringsTest {
    @TempDir
    Path folder;

    @Test
    void aCharColumnIsComparedAsIfPaddedWithSpaces() {
        String name = Spark.table(folder);
        Spark.sql("CREATE TABLE " + name + " (id INT, c CHAR(3), d CHAR(5)) USING delta");
        DeltaTable table = Tables.at(folder);
        table.append(Tables.batch(
                "id INT, c STRING, d STRING", new Object[] {1, "a", "a  "}, new Object[] {2, "a  ", "b"}, new Object[] {
                    3, "ab", null
                }));

        for (String condition : List.of(
                "c = 'a'",
                "'a     ' = c",
                "c != 'a '",
                "c IN ('a', 'b ')",
                "c <= 'a'",
                "c = d",
                "c = 'a' OR c = 'ab '")) {
            String query = "SELECT id FROM " + name + " WHERE " + condition + " ORDER BY id";
            assertThat(new SqlSession().execute(query).rows())
                    .as(condition)
                    .isEqualTo(Spark.sql(query).values());
        }
        table.delete("c IN (?)", List.of("a "));
        assertThat(Spark.sql("SELECT id FROM " + name).column(0)).containsExactly(3);
    }

    @Test
    void aColumnWithACollationIsReadButNotCompared() throws IOException {
        Tables.at(folder).append(Tables.batch("s STRING", new Object[] {"A"}));
        Path log = folder.resolve("_delta_log");
        String metadata = Files.readAllLines(log.resolve("00000000000000000000.json")).stream()
                .filter(line -> line.startsWith("{\"metaData\""))
                .findFirst()
                .orElseThrow();
        String collation = "{'__COLLATIONS':{'s':'spark.UTF8_LCASE'}}".replace("'", "\\\"");
        Files.writeString(log.resolve("00000000000000000001.json"), metadata.replace("\\\":{}", "\\\":" + collation));
        DeltaTable table = Tables.at(folder);
        SqlSession silt = new SqlSession().register("t", table);

        assertThat(silt.execute("SELECT s FROM t WHERE s IS NOT NULL AND CAST(s AS STRING) = 'A'")
                        .rows())
                .containsExactly(List.of("A"));
        for (String query : List.of(
                "SELECT * FROM t WHERE s = 'a'",
                "SELECT * FROM (SELECT s AS x FROM t) WHERE x LIKE 'a'",
                "SELECT s FROM t ORDER BY s",
                "SELECT DISTINCT s FROM t",
                "SELECT count(DISTINCT s) FROM t",
                "SELECT 'a' UNION SELECT s FROM t",
                "SELECT * FROM (SELECT 'b' AS s UNION ALL SELECT s FROM t) ORDER BY s",
                "SELECT max(s) FROM t")) {
            assertThatThrownBy(() -> silt.execute(query).rows())
                    .as(query)
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("collation");
        }
    }
}
