package dev.silt.bench;

import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.table.DeltaTable;
import dev.silt.text.TextInput;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Times JSON Lines into a variant column, in Silt and in Spark, and has Spark check that both tables hold the same. */
public final class VariantWrite {
    private static final String COLUMNS = "id BIGINT, payload VARIANT";
    private static final int RUNS = 3;

    private VariantWrite() {}

    /** Takes a folder that does not exist yet, and optionally the number of rows. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectory(Path.of(arguments[0])).toAbsolutePath();
        int rows = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 500_000;
        Path input = folder.resolve("events.jsonl");
        writeEvents(input, rows);
        System.out.printf(Locale.ROOT, "%,d rows, %,d bytes of JSON%n", rows, Files.size(input));

        for (int run = 1; run <= RUNS; run++) {
            long start = System.nanoTime();
            DeltaTable.create(folder.resolve("silt" + run).toString(), COLUMNS)
                    .run()
                    .append(TextInput.of(input));
            report("Silt", run, (System.nanoTime() - start) / 1e9);
        }
        List<String> command = Commands.spark("SparkServer", List.of("-XX:MaxRAMPercentage=50", "-XX:+UseParallelGC"));
        try (Peer spark = new Peer(command, folder.resolve("spark.log"))) {
            spark.call(
                    "sql", "CREATE TEMPORARY VIEW events (" + COLUMNS + ") USING json OPTIONS (path '" + input + "')");
            for (int run = 1; run <= RUNS; run++) {
                String create = "CREATE TABLE delta.`" + folder.resolve("spark" + run)
                        + "` USING delta TBLPROPERTIES (delta.enableVariantShredding = false) AS SELECT * FROM events";
                report("Spark", run, spark.call("sql", create).seconds());
            }
            if (!digest(spark, folder.resolve("silt1")).equals(digest(spark, folder.resolve("spark1")))) {
                throw new IllegalStateException("The two tables differ.");
            }
        }
    }

    private static void report(String engine, int run, double seconds) {
        System.out.printf(Locale.ROOT, "%s, run %d: %.2f s%n", engine, run, seconds);
    }

    private static Object digest(Peer spark, Path table) {
        return spark.call("sql", "SELECT count(*), sum(hash(id, to_json(payload))) FROM delta.`" + table + "`")
                .value();
    }

    /** Events of three sorts, with nested objects and arrays, and a key that changes as time goes by. */
    private static void writeEvents(Path file, int rows) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int id = 0; id < rows; id++) {
                String details = switch (random.nextInt(3)) {
                    case 0 -> "\"type\":\"view\",\"url\":\"https://example.com/items/" + random.nextInt(100_000) + "\"";
                    case 1 ->
                        "\"type\":\"order\",\"items\":[{\"sku\":" + random.nextInt(50_000) + ",\"price\":"
                                + random.nextInt(10_000) / 100.0 + "},{\"sku\":" + random.nextInt(50_000)
                                + ",\"price\":null}]";
                    default ->
                        "\"type\":\"error\",\"message\":\"The call \\\"pay\\\" failed\",\"retried\":"
                                + random.nextBoolean();
                };
                out.write("{\"id\":" + id + ",\"payload\":{\"time\":\"" + Instant.ofEpochSecond(1_700_000_000L + id)
                        + "\",\"user\":{\"id\":" + random.nextInt(1_000_000) + ",\"session\":\""
                        + Long.toHexString(random.nextLong())
                        + "\"}," + details + ",\"flag_" + id / 10_000 + "\":" + random.nextInt(4) + "}}\n");
            }
        }
    }
}
