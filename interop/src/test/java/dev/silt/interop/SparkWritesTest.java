package dev.silt.interop;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.interop.Tables.assertSameRows;
import static dev.silt.interop.Tables.batch;
import static dev.silt.interop.Tables.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark and Silt take turns on one table. */
class SparkWritesTest {
    @TempDir
    Path folder;

    @Test
    void siltReadsEveryTypeThatSparkAppends() {
        Batch rows = new RandomData(3).batch(ReadsSiltTables.EVERY_TYPE, 500);
        DeltaTable table = Tables.at(folder);
        table.append(rows);
        // Spark refuses to write dates before 1582 until it is told their calendar.
        Spark.sql("SET spark.sql.parquet.datetimeRebaseModeInWrite = CORRECTED");
        Spark.sql("INSERT INTO " + Spark.table(folder) + " SELECT * FROM " + Spark.table(folder));
        assertSameRows("Silt", Tables.rows(table.snapshot()), Rows.of(List.of(rows, rows)));
    }

    @Test
    void sparkFillsAGeneratedPartitionAndKeepsNamesWithSpaces() {
        Instant first = Instant.parse("2026-03-02T23:00:00Z");
        DeltaTable table = Tables.at(folder);
        table.write(batch("`Cost Total $` INT, ts TIMESTAMP", row(1, first)))
                .partitionBy("dt = date(ts)")
                .sortBy("ts")
                .run();
        Spark.sql("INSERT INTO " + Spark.table(folder)
                + " (`Cost Total $`, ts) VALUES (2, TIMESTAMP '2026-03-03 01:00:00')");

        Batch expected = batch(
                "`Cost Total $` INT, ts TIMESTAMP, dt DATE",
                row(1, first, LocalDate.of(2026, 3, 2)),
                row(2, first.plusSeconds(7200), LocalDate.of(2026, 3, 3)));
        assertSameRows("Silt", Tables.rows(table.snapshot()), Rows.of(expected));
    }

    @Test
    void siltOverwritesThePartitionThatSparkWroteTo() {
        String columns = "id INT, p STRING, ts TIMESTAMP";
        Instant time = Instant.parse("2026-03-02T04:05:06.7Z");
        DeltaTable table = Tables.at(folder);
        table.write(batch(columns, row(1, "other", time)))
                .partitionBy("p", "ts")
                .run();
        Spark.sql("INSERT INTO " + Spark.table(folder) + " VALUES (2, 'a b/%20', TIMESTAMP '2026-03-02 04:05:06.7')");
        table.write(batch(columns, row(3, "a b/%20", time)))
                .overwritePartitions()
                .run();

        assertSameRows(
                "Spark",
                Spark.read(folder, 2),
                Rows.of(batch(columns, row(1, "other", time), row(3, "a b/%20", time))));
    }

    @Test
    void eachCarriesOnFromTheOthersCheckpoint() throws IOException {
        DeltaTable table = Tables.at(folder);
        table.write(ids(0L)).property("delta.checkpointInterval", "2").run();
        table.append(ids(1L));
        Spark.sql("INSERT INTO " + Spark.table(folder) + " VALUES (2)");
        Tables.deleteLogBefore(folder, 2);
        DeltaTable.open(folder).append(ids(3L));
        table.append(ids(4L));
        Tables.deleteLogBefore(folder, 4);
        Spark.sql("INSERT INTO " + Spark.table(folder) + " VALUES (5)");

        List<Object> expected = Rows.of(ids(0L, 1L, 2L, 3L, 4L, 5L));
        assertSameRows("Silt", Tables.rows(table.snapshot()), expected);
        assertSameRows("Spark", Spark.read(folder, 5), expected);
        Spark.Result history = Spark.sql("DESCRIBE HISTORY " + Spark.table(folder));
        assertThat(history.column(history.names().indexOf("operation"))).containsExactly("WRITE", "WRITE");
    }
}
