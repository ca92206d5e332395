package dev.silt.zorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.SiltException;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.compaction.verify.Repair;
import dev.silt.compaction.verify.RepairResult;
import dev.silt.compaction.verify.Verify;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import dev.silt.table.ingest.Appender;
import dev.silt.table.model.Fault;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Damages a table that has every feature on, one log file at a time, and runs each operation in a new handle. It is here
 * because this is the first module that has all operations. {@code -Dsilt.seed=N} picks other cuts, swaps and orders.
 */
class SeededDamageTest {
    private static final long SEED = Long.getLong("silt.seed", 16);
    private static final String HINT = "_last_checkpoint";
    private static final int LATEST = 7;

    @TempDir
    Path temporary;

    private final Random random = new Random(SEED);
    private final List<Map<Long, String>> versions = new ArrayList<>();
    private List<Map<String, Object>> changes;
    private byte[] olderHint;
    private boolean clustered;

    enum Damage {
        DELETED,
        EMPTIED,
        CUT,
        CUT_AT_A_LINE,
        SWAPPED
    }

    record Reading(long id, String name, int size) {}

    /** An operation, and what it does to the names by id. */
    private record Step(String name, Consumer<DeltaTable> run, Consumer<Map<Long, String>> model) {}

    /**
     * The partitioned table has its whole log and a checksum for each version. The clustered one is as on an object store
     * after a clean-up: its log starts at a checkpoint, and only the versions with a checkpoint have a checksum.
     */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachOperationGivesTheRightRowsOrNamesTheFile(boolean isClustered) throws IOException {
        clustered = isClustered;
        Path sound = build(temporary.resolve("sound"));
        assertThat(Verify.of(open(sound)).deep().run().faults()).isEmpty();
        int cases = 0;
        for (String name : logFiles(sound)) {
            for (Damage damage : Damage.values()) {
                if (damage != Damage.CUT_AT_A_LINE || name.endsWith(".json")) {
                    try {
                        new Case(sound, name, damage, temporary.resolve("case" + cases++)).run();
                    } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError(name + " " + damage + " with seed " + SEED + ": " + e, e);
                    }
                }
            }
        }
        assertThat(cases).isEqualTo(clustered ? 45 : 84);
    }

    private Path build(Path folder) throws IOException {
        CreateBuilder create = DeltaTable.create(
                        folder.toString(),
                        "id BIGINT NOT NULL, name STRING, size INT, odd BIGINT GENERATED ALWAYS AS (id % 2), at TIMESTAMP_NTZ")
                .property("delta.checkpointInterval", "3")
                .property("delta.columnMapping.mode", "name")
                .property("delta.checkpointPolicy", clustered ? "v2" : "classic");
        for (String feature :
                List.of("DeletionVectors", "ChangeDataFeed", "RowTracking", "InCommitTimestamps", "TypeWidening")) {
            create.property("delta.enable" + feature, "true");
        }
        DeltaTable table = (clustered ? create.clusterBy("id") : create.partitionBy("odd")).run();
        List<Runnable> history = List.of(
                () -> table.write(readings(0, 12, "first"))
                        .transaction("job", 1)
                        .run(),
                () -> table.alter()
                        .addConstraint("known", "id >= 0")
                        .changeType("size", "BIGINT")
                        .run(),
                () -> table.delete("id = 2"),
                () -> table.merge(readings(10, 16, "merged"))
                        .on("id")
                        .whenMatchedUpdateAll()
                        .whenNotMatchedInsertAll()
                        .run(),
                () -> Compaction.of(table).run(),
                () -> table.write(readings(20, 26, "second"))
                        .transaction("job", 2)
                        .run(),
                () -> table.update()
                        .set("name = 'updated'")
                        .where("id IN (4, 21)")
                        .run());
        versions.add(Map.of());
        for (Runnable operation : history) {
            operation.run();
            versions.add(rows(table.snapshot()));
            if (versions.size() == 4) {
                olderHint = Files.readAllBytes(log(folder, HINT));
            }
        }
        assertThat(table.snapshot().version()).isEqualTo(LATEST);
        changes = changes(table);
        for (String name : clustered ? logFiles(folder) : List.<String>of()) {
            if (!name.equals(HINT) && (version(name) < 3 || (name.endsWith(".crc") && version(name) % 3 != 0))) {
                Files.delete(log(folder, name));
            }
        }
        return folder;
    }

    private List<Step> steps() {
        Consumer<Map<Long, String>> same = rows -> {};
        return List.of(
                new Step("append", table -> table.append(readings(30, 31, "new")), rows -> rows.put(30L, "new")),
                new Step(
                        "repeat",
                        table -> table.write(readings(20, 26, "second"))
                                .transaction("job", 1)
                                .run(),
                        same),
                new Step(
                        "appender",
                        table -> {
                            try (Appender appender = table.appender().open()) {
                                CompletableFuture<Long> stored = appender.append(readings(31, 32, "streamed"));
                                appender.flush();
                                assertThat(stored).isCompleted();
                            }
                        },
                        rows -> rows.put(31L, "streamed")),
                new Step(
                        "replace",
                        table -> table.write(readings(5, 6, "replaced"))
                                .replaceWhere("id = 5")
                                .run(),
                        rows -> rows.put(5L, "replaced")),
                new Step(
                        "merge",
                        table -> table.merge(readings(11, 12, "again"))
                                .on("id")
                                .whenMatchedUpdateAll()
                                .whenNotMatchedInsertAll()
                                .run(),
                        rows -> rows.put(11L, "again")),
                new Step(
                        "update",
                        table -> table.update()
                                .set("name = 'set'")
                                .where("id = 22")
                                .run(),
                        rows -> rows.put(22L, "set")),
                new Step("delete", table -> table.delete("id = 14"), rows -> rows.remove(14L)),
                new Step(
                        "alter",
                        table -> table.alter().addColumns("extra STRING").run(),
                        same),
                new Step("compact", table -> Compaction.of(table).run(), same),
                new Step(
                        "cluster",
                        table -> (clustered ? Compaction.of(table).full() : ZOrder.of(table, "id", "size")).run(),
                        same),
                new Step("checkpoint", DeltaTable::checkpoint, same));
    }

    /** One damage to one file. Each part works on a table of its own, made of links to the sound one's files. */
    private final class Case {
        private final Path sound;
        private final String name;
        private final Damage damage;
        private final Path folder;
        private final byte[] damaged;
        private int copies;

        Case(Path sound, String name, Damage damage, Path folder) throws IOException {
            this.sound = sound;
            this.name = name;
            this.damage = damage;
            this.folder = folder;
            this.damaged = damagedBytes();
        }

        void run() throws IOException {
            Path table = damagedCopy();
            if (damage == Damage.DELETED && clustered && name.endsWith(LATEST + ".json")) {
                // No reader can tell that the last commit is gone if it had no checksum.
                assertThat(rows(open(table).snapshot())).isEqualTo(versions.get(LATEST - 1));
                assertThat(Verify.of(open(table)).run().faults()).isEmpty();
                return;
            }
            read(table);
            verifyAndRepair(table);
            vacuum(damagedCopy());
            change(damagedCopy());
            LogFixture.drop(folder);
        }

        private void read(Path table) {
            attempt(() -> assertThat(rows(open(table).snapshot())).isEqualTo(versions.get(LATEST)));
            int version = clustered ? 3 + random.nextInt(LATEST - 3) : random.nextInt(LATEST);
            if (!leavesOnlyAShorterHistory()) {
                attempt(() -> assertThat(rows(open(table).snapshotAt(version))).isEqualTo(versions.get(version)));
                attempt(() -> assertThat(changes(open(table))).isEqualTo(changes));
            }
            attempt(() -> assertThat(open(table).history(1).get(0).version()).isEqualTo(LATEST));
            attempt(() ->
                    assertThat(open(table).snapshot().applicationVersion("job")).hasValue(2));
        }

        private void verifyAndRepair(Path table) {
            RepairResult repair = Repair.of(open(table)).apply().run();
            List<Fault> faults = Stream.concat(repair.repairs().stream(), repair.remaining().stream())
                    .toList();
            if (leavesAValidLog()) {
                assertThat(faults).isEmpty();
                return;
            }
            assertThat(faults).map(Fault::file).containsExactly("_delta_log/" + name);
            assertThat(faults.get(0).repairable())
                    .isEqualTo(!name.endsWith(".json") && !isOldestCheckpointOfCleanedLog());
            assertThat(Verify.of(open(table)).run().faults()).isEqualTo(repair.remaining());
        }

        private void vacuum(Path table) throws IOException {
            SiltContext later = SiltContext.defaults().withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(8)));
            long before = countFiles(table);
            if (!attempt(() ->
                    assertThat(Vacuum.of(open(table, later)).run().files()).isNotEmpty())) {
                assertThat(countFiles(table)).isEqualTo(before);
            }
            Files.deleteIfExists(log(table, name));
            Files.createLink(log(table, name), log(sound, name));
            assertThat(rows(open(table).snapshot())).isEqualTo(versions.get(LATEST));
        }

        /** A commit must be readable once it is acknowledged, and a refused one must leave nothing. */
        private void change(Path table) throws IOException {
            List<Step> steps = new ArrayList<>(steps());
            Collections.shuffle(steps, random);
            Map<Long, String> expected = new HashMap<>(versions.get(LATEST));
            boolean changed = false;
            for (Step step : steps) {
                long before = countFiles(table);
                if (attempt(() -> step.run().accept(open(table)))) {
                    step.model().accept(expected);
                    changed |= countFiles(table) > before;
                } else {
                    assertThat(countFiles(table)).as(step.name()).isEqualTo(before);
                }
            }
            if (changed) {
                assertThat(rows(open(table).snapshot())).isEqualTo(expected);
            }
            if (!leavesOnlyAShorterHistory()
                    && attempt(() -> Restore.of(open(table)).toVersion(4).run())) {
                assertThat(rows(open(table).snapshot())).isEqualTo(versions.get(4));
            }
        }

        /** Returns false if the operation was refused, which it may be only in words that name the file. */
        private boolean attempt(Runnable operation) {
            try {
                operation.run();
                return true;
            } catch (SiltException refusal) {
                assertThat(refusal).hasMessageContaining(name);
                assertThat(name.endsWith(".json") || isOldestCheckpointOfCleanedLog())
                        .as("only a cache is damaged, but: %s", refusal)
                        .isTrue();
                return false;
            }
        }

        /** Checksums, the hint and all but the newest checkpoint are optional, and the hint may lag. */
        private boolean leavesAValidLog() {
            return name.equals(HINT)
                    ? damage == Damage.DELETED || damage == Damage.SWAPPED
                    : damage == Damage.DELETED && (name.endsWith(".crc") || name.contains("3.checkpoint"));
        }

        /** The log then looks as another engine's clean-up leaves it. */
        private boolean leavesOnlyAShorterHistory() {
            return damage == Damage.DELETED && isOldestCheckpointOfCleanedLog();
        }

        private boolean isOldestCheckpointOfCleanedLog() {
            return clustered && name.contains("3.checkpoint");
        }

        private byte[] damagedBytes() throws IOException {
            byte[] whole = Files.readAllBytes(log(sound, name));
            return switch (damage) {
                case DELETED -> null;
                case EMPTIED -> new byte[0];
                case CUT -> Arrays.copyOf(whole, 1 + random.nextInt(whole.length - 2));
                case CUT_AT_A_LINE -> {
                    int[] ends = IntStream.range(1, whole.length)
                            .filter(at -> whole[at - 1] == '\n')
                            .toArray();
                    yield Arrays.copyOf(whole, ends[random.nextInt(ends.length)]);
                }
                case SWAPPED -> name.equals(HINT) ? olderHint : Files.readAllBytes(log(sound, otherOfSameKind()));
            };
        }

        private String otherOfSameKind() throws IOException {
            List<String> others = logFiles(sound).stream()
                    .filter(other -> !other.equals(name) && other.endsWith(name.substring(name.indexOf('.'))))
                    .toList();
            return others.get(random.nextInt(others.size()));
        }

        // Links keep the files' times and identities, as damage in place would.
        private Path damagedCopy() throws IOException {
            Path copy = folder.resolve("copy" + copies++);
            try (Stream<Path> files = Files.walk(sound)) {
                for (Path file : files.toList()) {
                    Path target = copy.resolve(sound.relativize(file));
                    if (Files.isDirectory(file)) {
                        Files.createDirectories(target);
                    } else if (!file.equals(log(sound, name))) {
                        Files.createLink(target, file);
                    } else if (damaged != null) {
                        Files.write(target, damaged);
                    }
                }
            }
            return copy;
        }
    }

    private DeltaTable open(Path folder) {
        return open(folder, SiltContext.defaults());
    }

    private DeltaTable open(Path folder, SiltContext context) {
        return Internals.table(new FaultyStorage(Storage.at(folder.toString()), clustered), context.withThreads(1));
    }

    private static List<Reading> readings(long from, long to, String name) {
        return LongStream.range(from, to)
                .mapToObj(id -> new Reading(id, name, 1))
                .toList();
    }

    private static Map<Long, String> rows(Snapshot snapshot) {
        try (Stream<Map<String, Object>> rows =
                snapshot.scan().select("id", "name").maps()) {
            return rows.collect(Collectors.toMap(row -> (Long) row.get("id"), row -> (String) row.get("name")));
        }
    }

    private static List<Map<String, Object>> changes(DeltaTable table) {
        try (Stream<Map<String, Object>> rows = table.changesFrom(4).maps()) {
            return rows.toList();
        }
    }

    private static Path log(Path table, String name) {
        return table.resolve("_delta_log").resolve(name);
    }

    private static long version(String name) {
        return Long.parseLong(name.substring(0, name.indexOf('.')));
    }

    private static List<String> logFiles(Path table) throws IOException {
        try (Stream<Path> files = Files.list(table.resolve("_delta_log"))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private static long countFiles(Path table) throws IOException {
        try (Stream<Path> files = Files.walk(table)) {
            return files.filter(Files::isRegularFile).count();
        }
    }
}
