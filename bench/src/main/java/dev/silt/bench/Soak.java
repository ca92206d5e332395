package dev.silt.bench;

import dev.silt.bench.shape.Reading;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.OffsetRange;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Feeds an appender ten commits a second on a simulated clock, as fast as it takes them. */
public final class Soak {
    private static final int COMMITS_PER_HOUR = 36_000;
    private static final int ROWS_PER_COMMIT = 100;
    private static final int WINDOWS = 10;

    private Soak() {}

    /** One tenth of a run. The times are from handing over a commit's rows until they are durable. */
    record Window(long commits, double medianMillis, double slowMillis, long mostFiles, long heapBytes) {}

    public static void main(String[] arguments) {
        if (arguments.length == 0) {
            System.err.println("Usage: bench/run soak NEW_FOLDER [COMMITS]");
            System.exit(2);
        }
        int commits = arguments.length > 1 ? Integer.parseInt(arguments[1]) : COMMITS_PER_HOUR;
        System.out.println("commits  median ms  99% ms  most live files  heap MiB");
        Snapshot end = run(
                arguments[0],
                commits,
                window -> System.out.printf(
                        Locale.ROOT,
                        "%7d  %9.2f  %6.1f  %15d  %8d%n",
                        window.commits(),
                        window.medianMillis(),
                        window.slowMillis(),
                        window.mostFiles(),
                        window.heapBytes() >> 20));
        System.out.println("Version " + end.version() + " has " + end.scan().count() + " rows in "
                + end.files().size() + " files.");
    }

    static Snapshot run(String location, int commits, Consumer<Window> listener) {
        AtomicLong millis = new AtomicLong(System.currentTimeMillis());
        InstantSource clock = () -> Instant.ofEpochMilli(millis.get());
        DeltaTable table = DeltaTable.create(location, Reading.class)
                .property("delta.autoOptimize.autoCompact", "true")
                .context(SiltContext.defaults().withClock(clock.withZone(ZoneOffset.UTC)))
                .run();
        List<Reading> readings = Reading.list(100 * ROWS_PER_COMMIT);
        long[] nanos = new long[Math.max(1, commits / WINDOWS)];
        long mostFiles = 0;
        try (Appender appender = table.appender().open()) {
            for (int commit = 0; commit < commits; commit++) {
                int first = commit * ROWS_PER_COMMIT % readings.size();
                long started = System.nanoTime();
                CompletableFuture<Long> durable = appender.append(
                        readings.subList(first, first + ROWS_PER_COMMIT), new OffsetRange("soak", commit, commit + 1L));
                appender.flush();
                durable.join();
                nanos[commit % nanos.length] = System.nanoTime() - started;
                millis.addAndGet(100);
                mostFiles =
                        Math.max(mostFiles, Internals.state(table.snapshot()).fileCount());
                if ((commit + 1) % nanos.length == 0) {
                    listener.accept(window(commit + 1L, nanos, mostFiles));
                    mostFiles = 0;
                }
            }
        }
        return table.snapshot();
    }

    private static Window window(long commits, long[] nanos, long mostFiles) {
        Arrays.sort(nanos);
        System.gc();
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        return new Window(
                commits, nanos[nanos.length / 2] / 1e6, nanos[nanos.length * 99 / 100] / 1e6, mostFiles, heap);
    }
}
