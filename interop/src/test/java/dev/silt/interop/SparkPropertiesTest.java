package dev.silt.interop;

import static dev.silt.interop.Tables.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark reads the files that Delta's properties make Silt write in other ways. */
class SparkPropertiesTest {
    @TempDir
    Path folder;

    @Test
    void readsV2PagesInRandomFoldersThroughACheckpointWithStatisticsAsAStruct() throws IOException {
        DeltaTable table = DeltaTable.create(folder.toString(), ReadsSiltTables.EVERY_TYPE)
                .partitionBy("yes")
                .property("delta.parquet.format.version", "2.12.0")
                .property("delta.parquet.compression.codec", "snappy")
                .property("delta.randomizeFilePrefixes", "true")
                .property("delta.dataSkippingStringPrefixLength", "2")
                .property("delta.checkpoint.writeStatsAsJson", "false")
                .property("delta.checkpoint.writeStatsAsStruct", "true")
                .run();
        List<Batch> batches = new RandomData(3).batches(ReadsSiltTables.EVERY_TYPE, 1000);
        table.append(batches);
        long version = table.checkpoint();
        Tables.deleteLogBefore(folder, version);

        assertSameRows("Spark", Spark.read(folder, version), Rows.of(batches));
        Path checkpoint = folder.resolve(String.format(Locale.ROOT, "_delta_log/%020d.checkpoint.parquet", version));
        assertThat(Spark.sql("SELECT add.partitionValues_parsed.yes, sum(add.stats_parsed.numRecords),"
                                + " max(add.stats_parsed.maxValues.i64) FROM parquet.`" + checkpoint
                                + "` WHERE add IS NOT NULL GROUP BY 1")
                        .values())
                .containsExactlyInAnyOrderElementsOf(
                        Spark.sql("SELECT yes, count(*), max(i64) FROM " + Spark.table(folder) + " GROUP BY 1")
                                .values());
    }
}
