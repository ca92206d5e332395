package dev.silt.bench.flink;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.LongVector;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.apache.flink.util.FileUtils;

/** Runs one job in turn through the library and on Flink, on all cores, and prints a row of a Markdown table. */
public final class FlinkBench {
    private static final int WARM_UPS = 4;
    private static final int RUNS = 11;

    private FlinkBench() {}

    /** Takes the job's name and the number of rows. */
    public static void main(String[] arguments) throws Exception {
        int rows = Integer.parseInt(arguments[1]);
        Path folder = Files.createTempDirectory("silt-flink-bench");
        try (LocalCluster cluster = new LocalCluster()) {
            Contest contest = switch (arguments[0]) {
                case "append" -> new Appends(rows, false);
                case "shuffle" -> new Appends(rows, true);
                case "zorder" -> new ZOrders(rows);
                default -> throw new IllegalArgumentException("The jobs are append, shuffle and zorder.");
            };
            double[] embedded = new double[WARM_UPS + RUNS];
            double[] flink = new double[embedded.length];
            long bytes = 0;
            for (int run = 0; run < embedded.length; run++) {
                DeltaTable table = contest.table(folder.resolve("embedded"));
                long started = System.nanoTime();
                contest.embedded(table);
                embedded[run] = (System.nanoTime() - started) / 1e9;
                checkAndDelete(table, rows);
                table = contest.table(folder.resolve("flink"));
                started = System.nanoTime();
                contest.onFlink(table, cluster.environment());
                flink[run] = (System.nanoTime() - started) / 1e9;
                bytes = Internals.state(table.snapshot()).sizeInBytes();
                checkAndDelete(table, rows);
                System.err.printf(Locale.ROOT, "%.3f s embedded, %.3f s on Flink%n", embedded[run], flink[run]);
            }
            report(arguments[0], rows, median(embedded), median(flink), bytes);
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    private static void report(String job, int rows, double embedded, double flink, long bytes) {
        double perCore = (double) rows / LocalCluster.CORES;
        System.out.printf(
                Locale.ROOT,
                "| `%s` | %.2f | %.2f | %.0f%% | %.2f | %.1f |%n",
                job,
                embedded,
                flink,
                100 * embedded / flink,
                perCore / flink / 1e6,
                bytes / 1e6);
    }

    /** The ids count from zero, so a lost or repeated row shows in their number or their sum. */
    private static void checkAndDelete(DeltaTable table, long rows) throws IOException {
        long count = 0;
        long sum = 0;
        for (Batch batch : table.snapshot().scan().select("event_id").toBatches()) {
            count += batch.size();
            sum += Arrays.stream(((LongVector) batch.column(0)).values(), 0, batch.size())
                    .sum();
        }
        if (count != rows || sum != rows * (rows - 1) / 2) {
            throw new IllegalStateException(table + " does not have each row once.");
        }
        FileUtils.deleteDirectory(Path.of(table.location()).toFile());
    }

    private static double median(double[] runs) {
        return Arrays.stream(runs, WARM_UPS, runs.length).sorted().toArray()[RUNS / 2];
    }
}
