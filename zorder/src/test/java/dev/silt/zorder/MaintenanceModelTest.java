package dev.silt.zorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random sequences of writes and maintenance on a simulated clock, against a list of each version's rows. */
class MaintenanceModelTest {
    private static final int STEPS = 50;
    private static final List<String> PARTITIONS = List.of("a b", "%20", "é/x");

    record Row(long id, int x, String y, String p) {}

    private record Version(Instant committed, Set<Row> rows) {}

    private final ManualClock clock = new ManualClock();
    private final SiltContext context = SiltContext.defaults().withClock(clock);
    private final List<Version> versions = new ArrayList<>();
    /** Versions that were replaced by this time may have lost files to a vacuum. */
    private Instant vacuumedUpTo = Instant.MIN;

    private long nextId;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void noOperationChangesRowsAndEveryRetainedVersionReads(long seed) throws IOException {
        Random random = new Random(seed);
        CreateBuilder create = DeltaTable.create(folder.toString(), Row.class)
                .context(context)
                .property("delta.checkpointInterval", "4")
                .property("delta.enableExpiredLogCleanup", "false");
        DeltaTable table = (seed % 2 == 0 ? create.partitionBy("p") : create.sortBy("x")).run();
        versions.add(new Version(clock.instant(), Set.of()));
        for (int step = 0; step < STEPS; step++) {
            clock.advance(Duration.ofHours(1 + random.nextInt(48)));
            Set<Row> expected = act(table, random);
            while (versions.size() <= table.snapshot().version()) {
                versions.add(new Version(clock.instant(), expected));
            }
            assertRows(table, versions.size() - 1, expected);
        }
        clock.advance(Duration.ofHours(1));
        assertThat(Vacuum.of(table).retain(Duration.ZERO).force().run().filesInDoubt())
                .isZero();
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.getFileName().toString().startsWith("silt-")))
                    .hasSameSizeAs(table.snapshot().files());
        }
        assertRows(table, versions.size() - 1, versions.get(versions.size() - 1).rows());
    }

    /** Runs one operation, and returns the rows that the table should then have. */
    private Set<Row> act(DeltaTable table, Random random) {
        Set<Row> rows = new HashSet<>(versions.get(versions.size() - 1).rows());
        List<Row> fresh = Stream.generate(() -> new Row(
                        nextId++,
                        random.nextInt(1000),
                        "y" + random.nextInt(50),
                        PARTITIONS.get(random.nextInt(PARTITIONS.size()))))
                .limit(1 + random.nextInt(60))
                .toList();
        switch (random.nextInt(10)) {
            case 0, 1, 2 -> {
                table.append(fresh);
                rows.addAll(fresh);
            }
            case 3 -> {
                int limit = fresh.get(0).x();
                List<Row> low = fresh.stream().filter(row -> row.x() <= limit).toList();
                table.write(low).replaceWhere("x <= ?", limit).run();
                rows.removeIf(row -> row.x() <= limit);
                rows.addAll(low);
            }
            case 4 ->
                Compaction.of(table).targetFileSize(2000 + random.nextInt(8000)).run();
            case 5 ->
                ZOrder.of(table, "x", "y")
                        .targetFileSize(2000 + random.nextInt(2000))
                        .run();
            case 6, 7 -> {
                return restore(table, Math.max(0, versions.size() - 1 - random.nextInt(10)), rows);
            }
            default -> vacuum(table, Duration.ofDays(List.of(1, 7, 7, 20).get(random.nextInt(4))));
        }
        return rows;
    }

    private Set<Row> restore(DeltaTable table, int version, Set<Row> current) {
        Restore restore = Restore.of(table).toVersion(version);
        if (wasReplacedBy(version, clock.instant().minus(Duration.ofDays(7)))) {
            assertThatThrownBy(restore::run).hasMessageMatching(".*(force|missing).*");
            restore.force();
        }
        try {
            restore.run();
            return versions.get(version).rows();
        } catch (SiltException refusal) {
            assertThat(refusal).hasMessageContaining("missing");
            assertThat(wasReplacedBy(version, vacuumedUpTo)).isTrue();
            return current;
        }
    }

    private void vacuum(DeltaTable table, Duration retention) {
        Vacuum.of(table).retain(retention).force().run();
        vacuumedUpTo = Collections.max(List.of(vacuumedUpTo, clock.instant().minus(retention)));
        DeltaTable reopened = DeltaTable.open(folder, context);
        for (int version = 0; version < versions.size(); version++) {
            if (!wasReplacedBy(version, vacuumedUpTo)) {
                assertRows(reopened, version, versions.get(version).rows());
            }
        }
    }

    private boolean wasReplacedBy(int version, Instant time) {
        return version + 1 < versions.size()
                && !versions.get(version + 1).committed().isAfter(time);
    }

    private static void assertRows(DeltaTable table, int version, Set<Row> expected) {
        Comparator<Row> byId = Comparator.comparingLong(Row::id);
        try (Stream<Row> rows = table.snapshotAt(version).scan().stream(Row.class)) {
            assertThat(rows.sorted(byId).toList())
                    .as("version %d", version)
                    .isEqualTo(expected.stream().sorted(byId).toList());
        }
    }
}
