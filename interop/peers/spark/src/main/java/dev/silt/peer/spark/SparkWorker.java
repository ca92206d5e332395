package dev.silt.peer.spark;

import dev.silt.peer.Server;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark's side of the benchmarks. */
public final class SparkWorker {
    private final SparkSession spark = Sessions.start();
    private Dataset<Row> input;

    private SparkWorker() {
        // The default of 200 suits a cluster. On one machine it is mostly the cost of starting tasks.
        spark.conf().set("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors());
    }

    public static void main(String[] arguments) throws IOException {
        Server.serve(new SparkWorker()::handle);
    }

    private Object handle(List<String> request) {
        switch (request.get(0)) {
            case "version" -> {
                return spark.version() + " with Delta " + io.delta.package$.MODULE$.VERSION();
            }
            case "load" -> {
                input = spark.read().parquet(request.get(1)).cache();
                input.count();
            }
            case "append" -> writer(input).save(request.get(1));
            case "sorted-write" -> {
                String partition = request.get(2);
                writer(input.repartition(input.col(partition))
                                .sortWithinPartitions(partition, request.get(3).split(",")))
                        .partitionBy(partition)
                        .save(request.get(1));
            }
            case "upsert" -> {
                input.createOrReplaceTempView("s");
                spark.sql("MERGE INTO delta.`" + request.get(1) + "` t USING s ON t." + request.get(2) + " = s."
                                + request.get(2) + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
                        .collect();
            }
            case "delete" ->
                spark.sql("DELETE FROM delta.`" + request.get(1) + "` WHERE " + request.get(2))
                        .collect();
            case "sql" -> {
                return spark.sql(request.get(1)).collectAsList().stream()
                        .map(SparkServer::values)
                        .toList();
            }
            case "optimize" -> {
                spark.conf().set("spark.databricks.delta.optimize.maxFileSize", request.get(2));
                spark.sql("OPTIMIZE delta.`" + request.get(1) + "`"
                                + (request.get(3).isEmpty() ? "" : " ZORDER BY (" + request.get(3) + ")"))
                        .collect();
            }
            default -> throw new IllegalArgumentException("Unknown request " + request);
        }
        return true;
    }

    static DataFrameWriter<Row> writer(Dataset<Row> rows) {
        return rows.write().format("delta").mode("append");
    }
}
