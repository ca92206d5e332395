package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code uuid()} has a new value for each row, and that one value wherever the row goes. */
class UuidTest {
    @TempDir
    Path folder;

    @Test
    void eachRowAndEachCallHasItsOwn() {
        Lake lake = new Lake(folder);

        lake.gives(
                "SELECT count(DISTINCT a), count(DISTINCT upper(b)), count_if(a = b), count_if(a RLIKE '^\\\\w{8}-\\\\w{4}-4')"
                        + " FROM (SELECT uuid() AS a, concat(uuid(), '') AS b FROM range(100))",
                "100, 100, 0, 100");
        lake.gives("SELECT count(DISTINCT col1) FROM VALUES (uuid()), (uuid())", "2");
        lake.gives("SELECT count_if(c = 'a') FROM (SELECT nullif(left(uuid(), 1), 'a') AS c FROM range(2000))", "0");
        assertThat(lake.run("SELECT u FROM (SELECT uuid() AS u FROM range(100)) WHERE u < '8' ORDER BY u"))
                .isSorted()
                .isNotEmpty()
                .allMatch(uuid -> uuid.compareTo("8") < 0);
    }

    @Test
    void whatWouldEvaluateItTwiceIsRefused() {
        Lake lake = new Lake(folder);
        lake.run("CREATE TABLE delta.`LAKE/t` (u STRING)");

        lake.refuses("DELETE FROM delta.`LAKE/t` WHERE uuid() < '8'", "uuid() in a condition");
        lake.refuses(
                "MERGE INTO delta.`LAKE/t` t USING (SELECT 'a' AS u) s ON t.u = uuid() WHEN MATCHED THEN DELETE",
                "uuid() in a condition");
        lake.refuses(
                "MERGE INTO delta.`LAKE/t` t USING (SELECT 'a' AS u) s ON t.u = s.u WHEN MATCHED AND uuid() < '8' THEN DELETE",
                "uuid() in a condition");
        lake.refuses("ALTER TABLE delta.`LAKE/t` ADD CONSTRAINT c CHECK (u != uuid())", "uuid");
        lake.refuses("CREATE TABLE delta.`LAKE/g` (id INT, u STRING GENERATED ALWAYS AS (uuid()))", "uuid");
        lake.refuses("SELECT uuid() AS u FROM range(9) ORDER BY u", "subquery");
        lake.refuses("WITH w AS (SELECT uuid()) SELECT * FROM w UNION ALL SELECT * FROM w", "twice");
        lake.refuses(
                "SELECT u, count(DISTINCT id), count(*) FROM (SELECT id, uuid() AS u FROM range(9)) GROUP BY u",
                "twice");
        lake.refuses("SELECT date_format(now(), uuid())", "must be a constant");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theChangeFeedHasTheValuesThatWereStoredEvenAfterALostRace(boolean vectors) {
        Lake other = new Lake(folder);
        other.run(
                "CREATE TABLE delta.`LAKE` (id BIGINT, u STRING) TBLPROPERTIES (delta.enableChangeDataFeed = true,"
                        + " delta.enableRowTracking = true, delta.enableDeletionVectors = " + vectors + ");"
                        + "INSERT INTO delta.`LAKE` SELECT id, uuid() FROM range(10); INSERT INTO delta.`LAKE` SELECT id, uuid() FROM range(10, 20)");
        other.run("UPDATE delta.`LAKE` SET u = uuid() WHERE id % 2 = 0");
        Lake.racing(
                        folder,
                        () -> other.run(
                                "DELETE FROM delta.`LAKE` WHERE id = 7; INSERT INTO delta.`LAKE` VALUES (22, 'x')"))
                .run("MERGE INTO delta.`LAKE` t USING (SELECT id, uuid() AS u FROM range(5, 25)) s ON t.id = s.id"
                        + " WHEN MATCHED AND s.id = 9 THEN DELETE WHEN MATCHED THEN UPDATE SET u = uuid()"
                        + " WHEN NOT MATCHED THEN INSERT (id, u) VALUES (s.id, s.u || uuid())");

        Map<String, Integer> replayed = new HashMap<>();
        for (Map<String, Object> change :
                DeltaTable.open(folder).changesFrom(0).maps().toList()) {
            int count = Set.of("insert", "update_postimage").contains(change.get("_change_type")) ? 1 : -1;
            replayed.merge(change.get("id") + ", " + change.get("u"), count, (a, b) -> a + b == 0 ? null : a + b);
        }
        assertThat(replayed).hasSize(24).containsOnlyKeys(other.run("SELECT id, u FROM delta.`LAKE`"));
        assertThat(replayed.values()).containsOnly(1);
    }
}
