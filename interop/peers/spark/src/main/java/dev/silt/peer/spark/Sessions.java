package dev.silt.peer.spark;

import org.apache.spark.sql.SparkSession;

/** Spark with Delta on this machine's cores, with ANSI mode on and the zone at UTC. */
final class Sessions {
    private Sessions() {}

    static SparkSession start() {
        return SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.ansi.enabled", true)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.sql.parquet.compression.codec", "zstd")
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .getOrCreate();
    }
}
