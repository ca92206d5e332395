package dev.silt.interop;

import static dev.silt.interop.Tables.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.testing.Rows;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark and Silt take turns on tables with variants. */
class SparkVariantsTest {
    private static final String COLUMNS =
            "id BIGINT, v VARIANT, s STRUCT<v: VARIANT>, a ARRAY<VARIANT>, m MAP<STRING, VARIANT>";

    @TempDir
    Path folder;

    private Spark.Result spark(String statement) {
        return Spark.sql(statement.replace("$T", Spark.table(folder)));
    }

    private void silt(String statement) {
        new SqlSession().execute(statement.replace("$T", Spark.table(folder))).close();
    }

    /** Objects with fields of many types, among values of every other sort. */
    private static String rows(int from, int to) {
        return """
                SELECT id, v, if(id % 5 = 0, NULL, named_struct('v', v)) AS s, if(id % 4 = 0, array(), array(v, NULL)) AS a, map('k', v) AS m
                FROM (SELECT id, CASE id % 20
                    WHEN 0 THEN NULL WHEN 1 THEN parse_json('null') WHEN 2 THEN parse_json('[1, 0.0000000001, 0.0000000000000000001, {"n": 2}]') WHEN 3 THEN parse_json('"text"')
                    WHEN 4 THEN parse_json('{"n": "x", "o": null, "rare' || id || '": {}, "list": [null, 1e0, {"x": 1}]}')
                    ELSE to_variant_object(named_struct(
                        'n', id, 'N', id / 4, 'price', CAST(id / 8 AS DECIMAL(25, 3)), 'tiny', 0.0000000001, 'ok', id % 2 = 0, 'day', DATE '2024-01-01' + int(id),
                        'at', timestamp_seconds(id), 'raw', X'00ff', 'list', array(id, NULL), 'o', named_struct('name', 'é' || id)))
                    END AS v FROM range(""" + from + ", " + to + "))";
    }

    private void assertSameTable(int count) {
        Snapshot snapshot = DeltaTable.open(folder).snapshot();
        assertThat(snapshot.scan().count()).isEqualTo(count);
        assertSameRows("rows", Tables.rows(snapshot), Spark.read(folder, snapshot.version()));
    }

    /** Rows 0 to 59 are there, of which it changes some, and adds more up to 89. */
    private void changeInEveryWay(Consumer<String> engine) {
        engine.accept("INSERT INTO $T " + rows(60, 80));
        engine.accept(
                "MERGE INTO $T t USING (" + rows(50, 90) + ") x ON t.id = x.id"
                        + " WHEN MATCHED AND try_variant_get(t.v, '$.ok', 'boolean') THEN UPDATE SET v = x.v:o WHEN NOT MATCHED THEN INSERT *");
        engine.accept("DELETE FROM $T WHERE v:n::STRING IN ('7', 'x') OR v IS NULL");
        engine.accept("OPTIMIZE $T");
    }

    private void checkpointAndVacuum() throws IOException {
        DeltaTable table = DeltaTable.open(folder);
        Tables.deleteLogBefore(folder, table.checkpoint());
        assertThat(Vacuum.of(table).retain(Duration.ZERO).force().run().files()).isNotEmpty();
    }

    private boolean hasShreddedFile() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".parquet")).toList()) {
                try (ParquetFile parquet = ParquetFile.open(new LocalInputFile(file))) {
                    if (parquet.elements().stream()
                            .anyMatch(element -> element.getName().equals("typed_value"))) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void siltChangesSparksTable(boolean shredded) throws IOException {
        spark("CREATE TABLE $T (" + COLUMNS + ") USING delta TBLPROPERTIES (delta.enableVariantShredding = " + shredded
                + ", delta.enableDeletionVectors = " + shredded + ", delta.checkpointInterval = 1"
                + ", delta.checkpoint.writeStatsAsStruct = true, delta.checkpoint.writeStatsAsJson = " + !shredded
                + ")");
        // Spark shreds a file by its first 4,096 rows, and only what has one type in all of them.
        spark("INSERT INTO $T SELECT /*+ COALESCE(1) */ * FROM (" + rows(shredded ? -4100 : 0, 60) + ")");
        assertThat(hasShreddedFile()).isEqualTo(shredded);
        silt("DELETE FROM $T WHERE id < 0");
        assertSameTable(60);
        List<Object> untouched =
                spark("SELECT * FROM $T WHERE id BETWEEN 8 AND 19").rows();

        changeInEveryWay(this::silt);
        checkpointAndVacuum();
        assertSameTable(79);
        assertThat(Tables.rows(DeltaTable.open(folder).snapshot())).containsAll(untouched);
        assertThat(spark("SELECT v:at::TIMESTAMP, v:price::DECIMAL(9,3) FROM $T WHERE v:n::STRING = '9'")
                        .values())
                .containsExactly(List.of(Instant.ofEpochSecond(9), new BigDecimal("1.125")));

        spark("UPDATE $T SET v = v:o WHERE id < 10");
        assertSameTable(79);
    }

    @Test
    void sparkUpholdsSiltsFormulasOnAVariant() {
        silt(
                "CREATE TABLE $T (v VARIANT, day DATE GENERATED ALWAYS AS (date(get_json_object(to_json(v), '$.day')))) PARTITIONED BY (day)");
        silt("ALTER TABLE $T ADD CONSTRAINT positive CHECK (v:n::INT > 0)");
        silt("INSERT INTO $T (v) VALUES (parse_json('{\"day\": \"2024-01-01\", \"n\": 1}'))");
        spark("INSERT INTO $T (v) VALUES (parse_json('{\"day\": \"2024-01-02\", \"n\": 2}'))");
        spark("ALTER TABLE $T ADD COLUMN extra INT");

        assertSameTable(2);
        assertThatThrownBy(() -> spark("INSERT INTO $T (v) VALUES (parse_json('{\"n\": 0}'))"))
                .hasMessageContaining("positive");
    }

    @Test
    void sparkChangesSiltsTable() throws IOException {
        DeltaTable table = DeltaTable.create(folder.toString(), COLUMNS)
                .property("delta.columnMapping.mode", "id")
                .property("delta.enableChangeDataFeed", "true")
                .property("delta.enableVariantShredding", "true")
                .run();
        silt("INSERT INTO $T " + rows(0, 60));
        assertSameRows("rows", Spark.read(folder, 1), Spark.sql(rows(0, 60)).rows());

        changeInEveryWay(this::spark);
        assertSameTable(79);

        silt("UPDATE $T SET v = v:o WHERE id < 10");
        assertSameRows(
                "changes",
                Rows.of(table.changesFrom(0).batches()),
                spark("SELECT * FROM table_changes('$T', 0)").rows());
        checkpointAndVacuum();
        assertSameTable(79);
    }
}
