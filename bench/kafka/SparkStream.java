import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.delta.tables.DeltaTable;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Spark's side of the Kafka benchmark. Its arguments are the brokers, the columns and the Avro schema. For each line of
 * "JOB TOPIC TABLE" it streams the whole topic into the table, and answers "done".
 */
public final class SparkStream {
    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.log.level", "ERROR")
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.parquet.compression.codec", "zstd")
                .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .getOrCreate();
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = jobs.readLine()) != null; ) {
            String[] job = line.split(" ", 3);
            String table = job[2];
            // A registry's five bytes come before the Avro.
            Column value = job[0].equals("AVRO")
                    ? org.apache.spark.sql.avro.functions.from_avro(expr("substring(value, 6)"), arguments[2])
                    : expr("from_json(CAST(value AS STRING), '" + arguments[1] + "')");
            DataStreamWriter<Row> stream = spark.readStream()
                    .format("kafka")
                    .option("kafka.bootstrap.servers", arguments[0])
                    .option("subscribe", job[1])
                    .option("startingOffsets", "earliest")
                    .option("kafka.max.poll.records", 20000)
                    .load()
                    .select(value.as("row"))
                    .select(col("row.*"))
                    .writeStream()
                    .option("checkpointLocation", table + "-checkpoint")
                    .trigger(Trigger.AvailableNow());
            VoidFunction2<Dataset<Row>, Long> upsert = (batch, id) -> upsert(batch, table);
            (job[0].equals("UPSERT")
                            ? stream.foreachBatch(upsert).start()
                            : stream.format("delta").start(table))
                    .awaitTermination();
            System.out.println("done");
        }
        spark.stop();
    }

    private static void upsert(Dataset<Row> batch, String table) {
        Dataset<Row> newest = batch.withColumn("rank", expr("row_number() OVER (PARTITION BY id ORDER BY seq DESC)"))
                .where("rank = 1")
                .drop("rank");
        DeltaTable.forPath(batch.sparkSession(), table)
                .as("t")
                .merge(newest.as("s"), "t.id = s.id")
                .whenMatched("s.seq > t.seq")
                .updateAll()
                .whenNotMatched()
                .insertAll()
                .execute();
    }
}
