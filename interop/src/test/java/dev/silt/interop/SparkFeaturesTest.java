package dev.silt.interop;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.interop.Tables.assertSameRows;
import static dev.silt.interop.Tables.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.testing.Rows;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.restore.Restore;
import dev.silt.table.DeltaTable;
import dev.silt.table.ScanMetrics;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark and Silt take turns on tables with features, across checkpoints. Statements are slow, so a table has several. */
class SparkFeaturesTest {
    @TempDir
    Path folder;

    private Spark.Result spark(String statement) {
        return Spark.sql(statement.replace("$T", Spark.table(folder)));
    }

    private void assertSameTable() {
        Snapshot snapshot = DeltaTable.open(folder).snapshot();
        assertSameRows("rows", Tables.rows(snapshot), Spark.read(folder, snapshot.version()));
    }

    private void assertSameChanges(long from) {
        List<Object> changes = Rows.of(DeltaTable.open(folder).changesFrom(from).batches());
        assertThat(changes).isNotEmpty();
        assertSameRows(
                "changes",
                changes,
                spark("SELECT * FROM table_changes('$T', " + from + ")").rows());
    }

    private List<String> logFiles(String part) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("_delta_log"))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .filter(name -> name.contains(part) && !name.endsWith(".crc"))
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changesAndRowIdsAgreeThroughEveryOperation(boolean vectors) throws IOException {
        String columns = "id INT, p STRING, s STRUCT<a: INT>";
        DeltaTable table = DeltaTable.create(folder.toString(), columns)
                .partitionBy("p")
                .property("delta.columnMapping.mode", vectors ? "id" : "name")
                .property("delta.enableChangeDataFeed", "true")
                .property("delta.enableDeletionVectors", String.valueOf(vectors))
                .property("delta.enableInCommitTimestamps", String.valueOf(vectors))
                .property("delta.checkpointPolicy", vectors ? "v2" : "classic")
                .property("delta.checkpointInterval", "3")
                .run();
        table.append(batch(
                columns,
                IntStream.range(0, 12)
                        .mapToObj(id -> row(id, id < 8 ? "a b" : null, Map.of("a", id)))
                        .toArray(Object[][]::new)));
        table.setProperties(Map.of("delta.enableRowTracking", "true"));
        spark("UPDATE $T SET s.a = -1 WHERE id = 1");
        String tracked = "SELECT id, _metadata.row_id, CASE WHEN id > 4 THEN _metadata.row_commit_version END FROM $T";
        List<List<Object>> before =
                spark(tracked + " WHERE id NOT IN (0, 5, 6, 11)").values();

        table.update().set("p = 'c'").where("id = 2").run();
        table.delete("id = 0");
        table.merge(batch(columns, row(3, "a b", null), row(20, "c", null), row(5, "", null)))
                .on("id")
                .whenMatched("s.id = 5")
                .delete()
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        table.write(batch(columns, row(21, "c", null)))
                .replaceWhere("id IN (6, 21)")
                .run();
        long restored = Compaction.of(table).purge().run().version();
        table.write(batch(columns, row(22, "c", null))).overwritePartitions().run();
        table.delete("id = 7");
        Restore.of(table).toVersion(restored).run();
        spark("DELETE FROM $T WHERE id = 11");
        assertSameChanges(0);

        table.alter().renameColumn("p", "q").renameColumn("s.a", "b").run();
        table.write(batch("id INT, extra STRING", row(23, "x"))).mergeSchema().run();
        Tables.deleteLogBefore(folder, table.checkpoint());
        assertSameTable();
        List<List<Object>> after = spark(tracked).values();
        assertThat(after)
                .hasSize(11)
                .containsAll(before)
                .extracting(values -> values.get(1))
                .doesNotHaveDuplicates();
    }

    @Test
    void theChangesOfARestoreToBeforeAVectorAndANewColumnAgree() {
        String columns = "id INT, s STRUCT<a: INT>";
        DeltaTable table = DeltaTable.create(folder.toString(), columns)
                .property("delta.enableChangeDataFeed", "true")
                .property("delta.enableDeletionVectors", "true")
                .run();
        table.append(batch(columns, row(1, Map.of("a", 1)), row(2, null), row(3, null)));
        table.delete("id < 3");
        table.alter().addColumns("extra STRING").run();
        long restore = Restore.of(table).toVersion(1).run().version();
        assertThat(table.changesFrom(restore).maps().map(change -> change.get("_change_type")))
                .containsExactly("insert", "insert");
        assertSameChanges(restore);

        table.write(batch("id INT, s STRUCT<a: INT, b: INT>, extra STRING", row(4, Map.of("a", 4, "b", 5), "x")))
                .mergeSchema()
                .run();
        assertSameChanges(Restore.of(table).toVersion(1).run().version());
    }

    @Test
    void eachEnforcesTheOthersConstraintsAndReadsItsWidenedTypes() {
        spark(
                "CREATE TABLE $T (id INT, n SMALLINT, code VARCHAR(2), d DATE) USING delta"
                        + " TBLPROPERTIES (delta.enableTypeWidening = true, delta.columnMapping.mode = 'name', delta.checkpointInterval = 2)");
        DeltaTable table = DeltaTable.open(folder);
        table.append(
                batch("id INT, n SMALLINT, code STRING, d DATE", row(1, (short) 2, "ab", LocalDate.of(2026, 1, 2))));
        spark("ALTER TABLE $T ADD CONSTRAINT positive CHECK (id > 0)");
        assertThatThrownBy(() -> table.append(batch("id INT", row(0)))).hasMessageContaining("positive");
        assertThatThrownBy(() -> table.append(batch("id INT, code STRING", row(1, "abc"))))
                .hasMessageContaining("VARCHAR(2)");

        table.alter()
                .addConstraint("small", "id BETWEEN 1 AND 9")
                .changeType("n", "DECIMAL(12,2)")
                .changeType("d", "TIMESTAMP_NTZ")
                .dropColumn("code")
                .addColumns("code INT")
                .run();

        assertThatThrownBy(() -> spark("INSERT INTO $T (id) VALUES (10)")).hasMessageContaining("small");
        spark("INSERT INTO $T (id, n, code) VALUES (9, 1234567.25, 4)");
        Compaction.of(table).run();
        assertThat(table.snapshot().scan().count()).isEqualTo(2);
        assertSameTable();
    }

    @Test
    void sparkTakesSiltsClustersForItsOwn() {
        String columns = "x INT, `y y` INT";
        DeltaTable table = DeltaTable.create(folder.toString(), columns)
                .clusterBy("x", "y y")
                .property("delta.columnMapping.mode", "name")
                .run();
        table.append(batch(
                columns,
                IntStream.range(0, 5000)
                        .mapToObj(i -> row(i * 31 % 997, i * 17 % 991))
                        .toArray(Object[][]::new)));
        long clustered = Compaction.of(table).targetFileSize(512).run().version();
        assertThat(table.snapshot().files()).hasSizeGreaterThan(1);

        Spark.Result detail = spark("DESCRIBE DETAIL $T");
        assertThat(detail.column(detail.names().indexOf("clusteringColumns"))).containsExactly(List.of("x", "`y y`"));
        spark("OPTIMIZE $T");
        assertThat(table.snapshot().version()).isEqualTo(clustered);

        table.append(batch(columns, row(1, 1)));
        spark("OPTIMIZE $T");
        assertThat(table.snapshot().files())
                .as("Spark merged the row with Silt's cube")
                .hasSize(1);
        assertThat(Compaction.of(table).run().commits()).isZero();
        assertSameTable();
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "parquet"})
    void statisticsInASidecarsStructOutliveTheSidecar(String format) throws IOException {
        String columns = "id INT, ts TIMESTAMP, local TIMESTAMP_NTZ, price DECIMAL(20,2)";
        DeltaTable table = DeltaTable.create(folder.toString(), columns)
                .property("delta.checkpointPolicy", "v2")
                .property("delta.checkpointInterval", "1")
                .property("delta.checkpoint.writeStatsAsJson", "false")
                .property("delta.logRetentionDuration", "interval 1 hours")
                .run();
        Spark.sql("SET spark.databricks.delta.checkpointV2.topLevelFileFormat = " + format);
        spark("INSERT INTO $T VALUES (1, TIMESTAMP '2026-01-02 03:04:00', TIMESTAMP_NTZ '2026-01-02 03:04:00', 1.25)");
        assertThat(logFiles("_sidecars/")).hasSize(1);

        Path sidecar = folder.resolve(logFiles("_sidecars/").get(0));
        Files.setLastModifiedTime(sidecar, FileTime.from(Instant.now().minus(Duration.ofDays(3))));
        DeltaTable tomorrow = DeltaTable.open(
                folder, SiltContext.defaults().withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(1))));
        tomorrow.checkpoint();
        assertThat(logFiles("00000000000000000000.")).isEmpty();
        assertThat(sidecar).as("while a checkpoint names it").exists();
        tomorrow.setProperties(Map.of("note", "for another version"));

        assertThat(logFiles("_sidecars/")).isEmpty();
        for (String filter : List.of("id > 1", "ts < '2026-01-02 03:04:00'", "local > '2026-01-03'", "price > 1.25")) {
            assertThat(DeltaTable.open(folder)
                            .snapshot()
                            .scan()
                            .where(filter)
                            .explain()
                            .filesSkipped())
                    .as(filter)
                    .isOne();
        }
        assertThat(Spark.read(folder, 2)).hasSize(1).isEqualTo(Tables.rows(table.snapshot()));
    }

    @Test
    void aPartitionGeneratedInAnotherZoneLosesNoRow() {
        DeltaTable table = DeltaTable.create(folder.toString(), "ts TIMESTAMP")
                .partitionBy("dt = date(ts)")
                .run();
        Spark.sql("SET TIME ZONE 'America/Los_Angeles'");
        try {
            spark("INSERT INTO $T (ts) VALUES (TIMESTAMP '2026-03-02 01:00:00Z'), (TIMESTAMP '2026-03-03 12:00:00Z')");
        } finally {
            Spark.sql("SET TIME ZONE 'UTC'");
        }

        assertThat(table.snapshot().scan().where("dt = '2026-03-01'").count()).isOne();
        for (String filter : List.of(
                "ts >= '2026-03-02' AND ts < '2026-03-03'", "date(ts) = '2026-03-02'", "ts = '2026-03-02 01:00:00'")) {
            ScanMetrics metrics = table.snapshot().scan().where(filter).explain();
            assertThat(List.of(metrics.rowsReturned(), metrics.partitionsSkipped()))
                    .as(filter)
                    .containsExactly(1L, 1L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT96", "TIMESTAMP_MICROS"})
    void theLegacyCalendarReadsTheSameAfterAConversionAndACompaction(String timestamps) {
        List<String> settings = List.of(
                "datetimeRebaseModeInWrite = LEGACY",
                "int96RebaseModeInWrite = LEGACY",
                "outputTimestampType = " + timestamps);
        settings.forEach(setting -> Spark.sql("SET spark.sql.parquet." + setting));
        try {
            Spark.sql("INSERT OVERWRITE DIRECTORY '" + folder.resolve("p=1")
                    + "' USING parquet SELECT /*+ REPARTITION(2) */"
                    + " CAST(text AS TIMESTAMP) AS ts, CAST(substring(text, 1, 10) AS DATE) AS d FROM VALUES ('0001-01-01 00:00:00'),"
                    + " ('1500-02-28 23:59:59.999999'), ('1500-03-01 00:00:00'), ('1582-10-04 12:00:00'), ('1582-10-15 00:00:00'),"
                    + " ('1899-12-31 01:02:03'), ('2262-04-12 00:00:00'), ('9999-12-31 23:59:59.999999') AS t(text)");
        } finally {
            settings.forEach(
                    setting -> Spark.sql("RESET spark.sql.parquet." + setting.substring(0, setting.indexOf(' '))));
        }

        DeltaTable.convert(folder.toString()).run();
        List<Object> before = Spark.read(folder, 0);
        assertThat(Compaction.of(DeltaTable.open(folder)).run().filesRemoved()).isEqualTo(2);

        assertThat(before).hasSize(8);
        assertSameRows("Silt", Tables.rows(DeltaTable.open(folder).snapshotAt(0)), before);
        assertSameRows("Spark", Spark.read(folder, 1), before);
    }
}
