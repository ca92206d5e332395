package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one feature does to a table that has another. */
class CombinedFeaturesTest {
    private static final SiltContext WITH_KEY = SiltContext.defaults().withMaskKey("a made-up key for tests");

    @TempDir
    Path folder;

    private Path table;
    private Path target;

    @BeforeEach
    void nameTables() {
        table = folder.resolve("table");
        target = folder.resolve("target");
    }

    /** Runs statements in which {@code $T} is the table. */
    private void sql(String statements) {
        Silt.ok("sql", statements.replace("$T", "delta.`" + table + "`"));
    }

    @Test
    void anOptionTakesItsValueAfterAnEqualsSign() {
        Silt.write(table, "id,name\n1,a\n2,b\n", "--format=csv", "--property=team=sales");

        assertThat(Silt.rows(table, "--where=name = 'b'", "--columns=id")).containsExactly("2");
        assertThat(DeltaTable.open(table.toString()).snapshot().properties()).containsEntry("team", "sales");
        assertThat(Silt.ok("read", "--help")).contains("--where SQL").doesNotContain("--where=");
    }

    @Test
    void aSyncRefusesASelectListThatIsNotComputedRowByRow() {
        sql("CREATE TABLE $T AS SELECT 1 AS id, array(1, 2) AS items");

        Silt.run("sync", table, target, "--select", "id, explode(items) AS item")
                .failed(1, "cannot have explode");
        Silt.run("sync", table, target, "--select", "row_number() OVER (ORDER BY id) AS n")
                .failed(1, "cannot have row_number");
    }

    @Test
    void aVariantIsRefusedAsAKeyBeforeAnythingIsWritten() throws IOException {
        sql("CREATE TABLE $T AS SELECT parse_json('{\"id\": 7}') AS v");
        Path keys = Files.writeString(folder.resolve("keys.jsonl"), "{\"v\": {\"id\": 7}}\n");

        Silt.run("erase", table, "--keys", keys).failed(1, "\"v\" is a variant", "Leave that column out");
        Silt.run("sync", table, target, "--on", "v").failed(1, "\"v\" is a variant", "v:id::BIGINT AS id");
        Silt.ok("sync", table, target, "--on", "id", "--select", "v:id::BIGINT AS id");
        assertThat(Silt.rows(target)).containsExactly("7");
    }

    @Test
    void aSyncRefusesAKeyThatIsDrawnAtRandom() {
        sql("CREATE TABLE $T AS SELECT 1 AS id");

        Silt.run("sync", table, target, "--select", "id, uuid() AS u", "--on", "u")
                .failed(1, "\"u\" calls uuid()");
        Silt.ok("sync", table, target, "--select", "id, uuid() AS u", "--on", "id");
        sql("UPDATE $T SET id = 2");
        Silt.ok("sync", table, target);
        assertThat(Silt.rows(target, "--columns", "id")).containsExactly("2");
    }

    @Test
    void aSelectWithoutFromTakesDefaults() {
        sql("CREATE TABLE $T (id INT, status STRING DEFAULT 'new');"
                + " INSERT INTO $T SELECT 1, DEFAULT; INSERT INTO $T SELECT explode(array(2, 3)), DEFAULT");

        assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1,new", "2,new", "3,new");
    }

    @Test
    void aTableLikeTheTargetOfASyncIsNotSyncedYet() {
        Path like = folder.resolve("like");
        sql("CREATE TABLE $T AS SELECT id FROM range(3)");
        Silt.ok("sync", table, target, "--where", "id > 1");
        sql("CREATE TABLE delta.`" + like + "` LIKE delta.`" + target + "`");

        Silt.ok("sync", table, like);

        assertThat(Silt.rows(like)).containsExactlyInAnyOrder("0", "1", "2");
    }

    @Test
    void anErasureFindsACharKeyHoweverItIsPadded() throws IOException {
        sql("CREATE TABLE $T (id INT, `the code` CHAR(4));"
                + " INSERT INTO $T VALUES (1, 'ab  '), (2, 'ab'), (3, 'abc'), (4, ' ab'), (5, 'cd')");
        Path keys =
                Files.writeString(folder.resolve("keys.jsonl"), "{\"the code\": \"ab\"}\n{\"the code\": \"cd  \"}\n");

        Silt.ok("erase", table, "--keys", keys);

        assertThat(Silt.rows(table, "--columns", "id")).containsExactlyInAnyOrder("3", "4");
    }

    @Test
    void inspectNamesPartitionsByTheirColumnsUnderColumnMapping() {
        sql("CREATE TABLE $T PARTITIONED BY (site) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
                + " AS SELECT 1 AS id, 'north' AS site; ALTER TABLE $T RENAME COLUMN site TO region");

        assertThat(Silt.ok("inspect", table)).contains("region=north").doesNotContain("col-");
    }

    @Test
    void aHashedColumnHasNoDefault() {
        List<Map<String, Object>> rows = List.of(Map.of("id", 1, "email", "ann@example.org"));
        DeltaTable hashed = DeltaTable.at(target.toString(), WITH_KEY);
        hashed.write(rows).mask("email", "hash").run();
        sql("CREATE TABLE $T (id INT, email STRING DEFAULT 'none')");
        DeltaTable withDefault = DeltaTable.at(table.toString(), WITH_KEY);

        assertThatThrownBy(() -> hashed.alter().setDefault("email", "'none'").run())
                .isInstanceOf(InvalidCallException.class)
                .hasMessageContaining("Its values are hashed");
        assertThatThrownBy(() -> withDefault.write(rows).mask("email", "hash").run())
                .isInstanceOf(InvalidCallException.class)
                .hasMessageContaining("Drop the default");
    }

    @Test
    void aHashThatIsTooLongForItsColumnIsNamedAsTheCause() {
        sql("CREATE TABLE $T (email VARCHAR(40))");
        DeltaTable people = DeltaTable.at(table.toString(), WITH_KEY);

        assertThatThrownBy(() -> people.write(List.of(Map.of("email", "ann@example.org")))
                        .mask("email", "hash")
                        .run())
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("once masked, is too long")
                .hasMessageNotContaining("ann@");
    }
}
