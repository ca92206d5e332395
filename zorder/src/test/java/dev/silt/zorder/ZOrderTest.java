package dev.silt.zorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.LongVector;
import dev.silt.compaction.Compaction;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.ScanMetrics;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.TableScan;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ZOrderTest {
    private static final long TARGET = 60_000;
    private static final String PREFIX = "https://example.com/devices/";

    record Place(double x) {}

    record Reading(long id, String device, Double level, Place place, boolean flag) {}

    @TempDir
    Path folder;

    @TempDir
    Path spillFolder;

    private final Random random = new Random(1);
    private long nextId;

    @Test
    void skewedNumbersAndStringsWithASharedPrefixBothPrune() {
        DeltaTable table = filled(SiltContext.defaults(), 200_000);
        List<Reading> before = sortedRows(table);

        ZOrder.of(table, "DEVICE", "level").targetFileSize(TARGET).run();

        List<DataFile> files = table.snapshot().files();
        double opened = (shareOpened(table, "device", Reading::device, before)
                        + shareOpened(table, "level", Reading::level, before))
                / 2;
        assertThat(files).hasSizeGreaterThan(30);
        assertThat(opened * Math.sqrt(files.size())).isLessThan(1.15);
        assertThat(files.stream().mapToLong(DataFile::size).sorted().toArray()[files.size() / 2])
                .isBetween(TARGET * 9 / 10, TARGET * 11 / 10);
        assertThat(sortedRows(table)).isEqualTo(before);
    }

    record Origin(String town, BigDecimal amount) {}

    record Event(long id, String token, Origin origin, List<Integer> codes) {}

    @Test
    void rowsOfEveryKindSurviveWhenTheyAreRegroupedInMemory() {
        List<Event> events = IntStream.range(0, 270_000)
                .mapToObj(id -> new Event(
                        id,
                        id % 11 == 0 ? null : "token " + random.nextLong(),
                        id % 13 == 0
                                ? null
                                : new Origin(
                                        id % 5 == 0 ? null : "town " + random.nextInt(300),
                                        id % 3 == 0 ? null : BigDecimal.valueOf(random.nextInt(900) - 450, 18)),
                        id % 7 == 0 ? null : Collections.nCopies(id % 3, id)))
                .toList();
        DeltaTable table = DeltaTable.create(folder.toString(), Event.class)
                .property("delta.columnMapping.mode", "name")
                .run();
        table.append(events);

        ZOrder.of(table, "origin.town", "origin.amount", "token")
                .targetFileSize(1 << 20)
                .run();

        assertThat(table.snapshot().files()).hasSizeGreaterThan(2);
        try (Stream<Event> rows = table.snapshot().scan().stream(Event.class)) {
            assertThat(rows.sorted(Comparator.comparingLong(Event::id)).toList())
                    .isEqualTo(events);
        }
    }

    @Test
    void aPartitionManyTimesTheBudgetSpillsAndPrunesAsWell() {
        DeltaTable table =
                filled(SiltContext.defaults().withMemoryBudget(4 << 20).withSpillFolder(spillFolder), 300_000);
        List<Reading> before = sortedRows(table);

        ZOrder.of(table, "place.x", "device").targetFileSize(8 * TARGET).run();

        double opened = (shareOpened(table, "device", Reading::device, before)
                        + shareOpened(table, "place.x", row -> row.place().x(), before))
                / 2;
        assertThat(opened * Math.sqrt(table.snapshot().files().size())).isLessThan(1.15);
        assertThat(sortedRows(table)).isEqualTo(before);
        assertThat(spillFolder).isEmptyDirectory();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theSpillIsNoLargerThanTheDataUncompressed() {
        DeltaTable table =
                filled(SiltContext.defaults().withMemoryBudget(2 << 20).withSpillFolder(spillFolder), 170_000);
        long uncompressed = table.snapshot().scan().toBatches().stream()
                .mapToLong(Batch::bytes)
                .sum();
        AtomicLong peak = new AtomicLong();
        AtomicLong checks = new AtomicLong();

        ZOrder.of(table, "place.x", "device")
                .cancelWhen(() ->
                        checks.incrementAndGet() % 20 == 0 && peak.accumulateAndGet(spilledBytes(), Math::max) < 0)
                .run();

        assertThat(uncompressed).isGreaterThan(5 * (2 << 20));
        assertThat(peak.get()).isPositive().isLessThan(uncompressed);
        assertThat(spilledBytes()).isZero();
    }

    /** Spill files have no names while they are open, so they are found among the process's descriptors. */
    private long spilledBytes() {
        long bytes = 0;
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                bytes += Files.readSymbolicLink(descriptor.toPath()).startsWith(spillFolder) ? descriptor.length() : 0;
            } catch (IOException closedMeanwhile) {
                // It holds nothing any more.
            }
        }
        return bytes;
    }

    @Test
    void pagesInsideOneFilePruneOnBothColumns() {
        DeltaTable table = filled(SiltContext.defaults(), 530_000);

        ZOrder.of(table, "place.x", "device").run();

        assertThat(table.snapshot().files()).hasSize(1);
        for (String filter : List.of("place.x < 0.01", "device = '" + PREFIX + "1000'")) {
            ScanMetrics metrics = table.snapshot().scan().where(filter).explain();
            assertThat(metrics.rowsRead()).as(filter).isLessThan(300_000);
        }
    }

    @Test
    void pagesPruneAsWellWhenTheColumnsRiseTogether() {
        long[] values = new Random(1).longs(2_000_000, 0, 1_000_000).toArray();
        StructType schema = new StructType().add("a", LongType.LONG).add("b", LongType.LONG);
        DeltaTable table = DeltaTable.at(folder.resolve("rising").toString());
        table.append(
                List.of(Batch.of(schema, LongVector.of(LongType.LONG, values), LongVector.of(LongType.LONG, values))));

        ZOrder.of(table, "a", "b").run();

        for (long value = 1; value < 1_000_000; value += 99_991) {
            assertThat(table.snapshot().scan().where("b = ?", value).explain().rowsRead())
                    .isLessThanOrEqualTo(2 * 32_768);
        }
    }

    @Test
    void itIsIncrementalAndBinPackingLeavesItAlone() {
        DeltaTable table = filled(SiltContext.defaults(), 60_000);
        Supplier<ZOrder> zOrder = () -> ZOrder.of(table, "device", "level").targetFileSize(TARGET);
        long bytes = zOrder.get().run().bytesAdded();

        assertThat(zOrder.get().run().commits()).isZero();
        assertThat(Compaction.of(table).run().commits()).isZero();

        append(table, 1_000);
        assertThat(zOrder.get().run().bytesRemoved()).isPositive().isLessThan(bytes / 20);
        assertThat(zOrder.get().run().commits()).isZero();
        assertThat(zOrder.get().full().run().bytesRemoved()).isGreaterThan(bytes);
        assertThat(ZOrder.of(table, "level").targetFileSize(TARGET).run().bytesRemoved())
                .isGreaterThan(bytes * 9 / 10);
        assertThat(sortedRows(table)).hasSize(61_000);
    }

    @Test
    void oneColumnGivesAPlainSort() {
        DeltaTable table = filled(SiltContext.defaults(), 5_000);

        ZOrder.of(table, "device").run();

        try (Stream<Reading> rows = table.snapshot().scan().stream(Reading.class)) {
            assertThat(rows.map(Reading::device)).hasSize(5_000).isSorted();
        }
    }

    @Test
    void columnsWithoutStatisticsGetThem() {
        DeltaTable table = DeltaTable.create(folder.toString(), Reading.class)
                .property("delta.dataSkippingNumIndexedCols", "0")
                .run();
        append(table, 100);

        ZOrder.of(table, "place.x", "level").run();

        assertThat(table.snapshot().files().get(0).statistics())
                .contains("\"level\"", "\"place\":{\"x\"")
                .doesNotContain("device");
    }

    @Test
    void randomRowsSurviveAnOrderByAnyColumns() {
        for (int seed = 0; seed < 25; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(2);
            List<String> columns =
                    IntStream.range(0, 1 + seed % 8).mapToObj(i -> "z" + i).toList();
            for (String column : columns) {
                schema = schema.add(column, data.primitiveType());
            }
            DeltaTable table = DeltaTable.create(folder.resolve("t" + seed).toString(), schema)
                    .run();
            List<Batch> batches = data.batches(schema, seed < 3 ? 1 + seed : 1_500);
            batches.forEach(table::append);

            ZOrder.of(table, columns).targetFileSize(12_000).run();

            assertThat(counted(Rows.of(table.snapshot().scan().batches())))
                    .as("seed %d", seed)
                    .isEqualTo(counted(Rows.of(batches)));
        }
    }

    @Test
    void columnsThatCannotBeOrderedAreRefused() {
        DeltaTable table = DeltaTable.create(folder.toString(), Reading.class)
                .partitionBy("flag")
                .run();

        assertThatThrownBy(() -> ZOrder.of(table, "flag").run()).hasMessageContaining("partition column");
        assertThatThrownBy(() -> ZOrder.of(table, "place").run()).hasMessageContaining("nested type");
        assertThatThrownBy(() -> ZOrder.of(table, "levle").run()).hasMessageContaining("no column \"levle\"");
        assertThatThrownBy(() -> ZOrder.of(table, "id", "ID").run()).hasMessageContaining("twice");
        assertThatThrownBy(() -> ZOrder.of(table).run()).hasMessageContaining("1 to 8 columns");
    }

    private static Map<Object, Long> counted(List<Object> rows) {
        return rows.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }

    private DeltaTable filled(SiltContext context, int rows) {
        DeltaTable table = DeltaTable.create(folder.toString(), Reading.class)
                .context(context)
                .run();
        for (int part = 0; part < 10; part++) {
            append(table, rows / 10);
        }
        return table;
    }

    private void append(DeltaTable table, int rows) {
        table.append(Stream.generate(() -> new Reading(
                        nextId++,
                        PREFIX + random.nextInt(20_000),
                        random.nextInt(50) == 0 ? null : Math.exp(5 * random.nextGaussian()),
                        new Place(random.nextDouble()),
                        random.nextBoolean()))
                .limit(rows)
                .toList());
    }

    /** The mean share of the files that a filter on one value of a column must open. */
    private double shareOpened(DeltaTable table, String column, Function<Reading, Object> value, List<Reading> rows) {
        Snapshot snapshot = table.snapshot();
        return random.ints(0, rows.size())
                        .mapToObj(rows::get)
                        .map(value)
                        .filter(Objects::nonNull)
                        .limit(100)
                        .map(wanted -> new TableScan(
                                Internals.state(snapshot).metadata(),
                                Internals.log(table).storage(),
                                List.of(),
                                Sql.expression(column + " = ?", wanted)))
                        .mapToInt(scan -> scan.plan(snapshot.files()).files().size())
                        .average()
                        .orElseThrow()
                / snapshot.files().size();
    }

    private static List<Reading> sortedRows(DeltaTable table) {
        try (Stream<Reading> rows = table.snapshot().scan().stream(Reading.class)) {
            return rows.sorted(Comparator.comparingLong(Reading::id)).toList();
        }
    }
}
