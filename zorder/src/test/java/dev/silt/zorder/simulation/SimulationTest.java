package dev.silt.zorder.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.log.LogEntry;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.InMemoryCatalog;
import dev.silt.table.testing.LogFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Several writers run all operations at once over an unreliable store. Then every version must equal a model that applies
 * the committed operations one by one, and each writer must have been told the truth.
 *
 * <p>A seed fixes the table's features and each writer's choices. The threads' timing still varies.
 * {@code -Dsilt.simulation.seconds=N} goes on with further seeds for that long, from {@code -Dsilt.simulation.seed}.
 */
class SimulationTest {
    private static final int QUICK_SEEDS = 3;
    private static final int WRITERS = 4;
    private static final int STEPS = 12;

    private final Map<String, Integer> outcomes = new TreeMap<>();

    @Test
    void everyVersionIsWhatTheCommittedOperationsGiveInTheirOrder(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path root)
            throws Exception {
        long first = Long.getLong("silt.simulation.seed", 0);
        Instant end = Instant.now().plusSeconds(Long.getLong("silt.simulation.seconds", 0));
        long seed = first;
        for (; seed < first + QUICK_SEEDS || Instant.now().isBefore(end); seed++) {
            Path folder = root.resolve("seed-" + seed);
            try {
                simulate(seed, folder);
            } catch (Exception | AssertionError e) {
                throw new AssertionError("Seed " + seed + " failed. Its table is in " + folder + ".", e);
            }
            LogFixture.drop(folder);
        }
        System.out.println("Simulated " + (seed - first) + " seeds: " + outcomes);
        assertThat(outcomes.get("committed")).isGreaterThan(QUICK_SEEDS * WRITERS * STEPS / 2);
    }

    private void simulate(long seed, Path folder) throws Exception {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        Queue<FaultyStorage.Fault> onTheirWay = new ConcurrentLinkedQueue<>();
        InMemoryCatalog catalog = seed % 3 == 2 ? new InMemoryCatalog() : null;
        DeltaTable table = create(folder, random, catalog);
        if (catalog != null) {
            UnreliableStore network = new UnreliableStore(random.nextLong(), onTheirWay);
            catalog.allowed.addAll(List.of(CommitStore.Maintenance.values()));
            catalog.before = () -> network.request(true);
            catalog.after = () -> network.reply(true);
        }

        AtomicLong freshIds = new AtomicLong(100);
        List<Writer> writers = new ArrayList<>();
        DeltaTable handle = null;
        for (int i = 0; i < WRITERS; i++) {
            // The first two share a handle, and so its cache and its commit lock.
            if (i != 1) {
                Storage storage = new UnreliableStore(random.nextLong(), onTheirWay).over(folder);
                handle = Internals.table(
                        catalog == null ? storage : new CatalogStorage(storage, catalog),
                        SiltContext.defaults().withThreads(2));
            }
            writers.add(new Writer("writer" + i, handle, random.nextLong(), freshIds));
        }
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        try {
            for (Future<Object> run : threads.invokeAll(writers.stream()
                    .map(writer -> Executors.callable(() -> writer.run(STEPS)))
                    .toList())) {
                run.get();
            }
        } finally {
            threads.shutdown();
        }
        for (FaultyStorage.Fault late : onTheirWay) {
            late.strike();
        }
        check(table, writers);
    }

    private static DeltaTable create(Path folder, Random random, InMemoryCatalog catalog) {
        CreateBuilder create = DeltaTable.create(folder.toString(), Row.class)
                .partitionBy("part")
                .property("delta.checkpointInterval", "" + (3 + random.nextInt(8)))
                .property("delta.columnMapping.mode", random.nextBoolean() ? "name" : "none");
        for (String feature : List.of(
                "enableDeletionVectors", "enableChangeDataFeed", "enableRowTracking", "autoOptimize.autoCompact")) {
            create.property("delta." + feature, "" + random.nextBoolean());
        }
        return (catalog == null ? create : create.commitStore(catalog)).run();
    }

    private void check(DeltaTable table, List<Writer> writers) {
        Map<String, List<Step>> steps = new HashMap<>();
        writers.forEach(writer -> steps.put(writer.name, writer.steps));
        List<Step> found = new ArrayList<>();
        List<Map<Long, Row>> model = new ArrayList<>(List.of(Map.of()));
        for (LogEntry entry : Internals.log(table).changes(1, table.snapshot().version())) {
            Map<Long, Row> rows = new TreeMap<>(model.get(model.size() - 1));
            String what = "version " + entry.version() + ", " + entry.info().operation();
            for (AppTransaction application : entry.actions(AppTransaction.class)) {
                Step step =
                        steps.get(application.appId().replace(" offset", "")).get((int) application.version() - 1);
                what += ", " + step.name + ", " + step.outcome;
                assertThat(step.version).as(what).isIn(entry.version(), -1L);
                step.effect.apply(rows, model);
                found.add(step);
            }
            assertThat(rows(table.snapshotAt(entry.version())))
                    .as(what)
                    .containsExactlyInAnyOrderElementsOf(rows.values());
            model.add(rows);
            outcomes.merge("versions", 1, Integer::sum);
        }
        List<Step> all = steps.values().stream().flatMap(List::stream).toList();
        assertThat(found)
                .containsExactlyInAnyOrderElementsOf(
                        all.stream().filter(step -> step.committed).toList());
        all.forEach(step -> outcomes.merge(step.outcome, 1, Integer::sum));

        table.checkpoint();
        Vacuum.of(table).retain(Duration.ZERO).force().run();
        assertThat(rows(table.snapshotAt(model.size() - 1)))
                .containsExactlyInAnyOrderElementsOf(model.get(model.size() - 1).values());
    }

    private static List<Row> rows(Snapshot snapshot) {
        try (Stream<Row> rows = snapshot.scan().stream(Row.class)) {
            return rows.toList();
        }
    }
}
