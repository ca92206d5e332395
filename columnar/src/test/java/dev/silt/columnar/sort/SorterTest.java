package dev.silt.columnar.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SorterTest {
    @TempDir
    Path spillFolder;

    @Test
    void sortsInMemoryLikeAStableComparisonSort() {
        for (int seed = 0; seed < 300; seed++) {
            assertSortsRandomRows(seed, seed % 10 == 0 ? 10_000 : 400, Long.MAX_VALUE);
        }
    }

    @Test
    void sortsTheSameWhenItSpillsAndMergesInSeveralLevels() {
        for (int seed = 0; seed < 12; seed++) {
            assertSortsRandomRows(seed, 5_000, seed % 2 == 0 ? 5_000 : 120_000);
        }
    }

    @Test
    void spillsRowsThatDoNotCompressAndMergesKeysThatRepeatOrRise() {
        Random random = new Random(1);
        StructType schema = new StructType()
                .add("few", LongType.LONG)
                .add("rising", LongType.LONG)
                .add("payload", StringType.STRING);
        List<Batch> batches = new ArrayList<>();
        for (int batch = 0; batch < 60; batch++) {
            long first = 100L * batch;
            boolean compresses = batch / 10 % 2 == 1;
            Object[][] rows = new Object[100][];
            Arrays.setAll(rows, row -> {
                byte[] noise = new byte[compresses ? 2 : 600];
                random.nextBytes(noise);
                String payload = Base64.getEncoder().encodeToString(noise).repeat(compresses ? 200 : 1);
                return Rows.row((long) random.nextInt(3), first + row, payload);
            });
            batches.add(Rows.batch(schema, rows));
        }

        assertSorts(batches, List.of(SortKey.ascending(ColumnPath.of("few"))), 1 << 20);
        assertSorts(batches, List.of(SortKey.ascending(ColumnPath.of("rising"))), 1 << 20);
        assertSorts(batches, List.of(new SortKey(ColumnPath.of("rising"), true, true)), 1 << 20);
    }

    @Test
    void sortsRangesLargeEnoughToBeSplitOverThreads() {
        long[] values =
                new Random(1).longs(500_000).map(value -> value >> (value & 63)).toArray();
        try (Resources resources = Resources.defaults()) {
            int[] order = RadixSort.order(
                    List.of(LongVector.of(LongType.LONG, values)),
                    List.of(SortKey.ascending(ColumnPath.of("v"))),
                    resources.workers());

            assertThat(Arrays.stream(order).mapToLong(row -> values[row]).toArray())
                    .isEqualTo(Arrays.stream(values).sorted().toArray());
        }
    }

    @Test
    void narrowColumnsThatMoveTogetherKeepTheirValuesAndNulls() {
        int rows = 270_000;
        Random random = new Random(1);
        List<IntFunction<@Nullable Long>> columns = List.of(
                row -> (long) random.nextInt(1000),
                row -> 42L,
                row -> -1L - random.nextInt(1 << 20),
                row -> (long) random.nextInt(3) << 62,
                row -> (long) random.nextInt(200) - 100,
                row -> random.nextInt(9) == 0 ? null : 1_700_000_000_000L + row * 1000L,
                row -> row == rows - 1 ? Long.MIN_VALUE : random.nextLong() >>> 7);
        StructType schema = new StructType().add("text", StringType.STRING);
        List<Vector> vectors = new ArrayList<>();
        vectors.add(Vector.of(
                StringType.STRING,
                IntStream.range(0, rows)
                        .mapToObj(row -> row % 7 == 0 ? null : "t" + row % 50)
                        .toList()));
        for (IntFunction<@Nullable Long> column : columns) {
            schema = schema.add("c" + vectors.size(), LongType.LONG);
            vectors.add(Vector.of(
                    LongType.LONG, IntStream.range(0, rows).mapToObj(column).toList()));
        }
        Batch all = new Batch(schema, rows, vectors);
        assertSorts(
                List.of(Gather.range(all, 0, 1001), Gather.range(all, 1001, rows)),
                List.of(SortKey.ascending(ColumnPath.of("c1"))),
                Long.MAX_VALUE);
    }

    @Test
    void rowsOfEveryKindSurviveASortThatIsSplitAndRegrouped() {
        Random random = new Random(1);
        StructType inner = new StructType().add("small", LongType.LONG).add("word", StringType.STRING);
        StructType schema = new StructType()
                .add("unique", StringType.STRING)
                .add("inner", inner)
                .add("list", new ArrayType(LongType.LONG, true));
        List<Batch> batches = new ArrayList<>();
        for (int batch = 0; batch < 9; batch++) {
            Object[][] rows = new Object[30_001][];
            Arrays.setAll(
                    rows,
                    row -> Rows.row(
                            row % 11 == 0 ? null : "the same start " + random.nextInt(),
                            row % 13 == 0
                                    ? null
                                    : row % 5 == 0
                                            ? Map.of("small", 7L)
                                            : Map.of(
                                                    "small",
                                                    (long) random.nextInt(3),
                                                    "word",
                                                    "w" + random.nextInt(90)),
                            row % 7 == 0 ? null : Collections.nCopies(row % 3, (long) row)));
            batches.add(Rows.batch(schema, rows));
        }
        SortKey unique = new SortKey(ColumnPath.of("unique"), true, true);
        SortKey small = new SortKey(ColumnPath.of("inner", "small"), true, false);
        SortKey word = new SortKey(ColumnPath.of("inner", "word"), true, true);

        assertSorts(batches, List.of(unique, word), Long.MAX_VALUE);
        assertSorts(batches, List.of(small, word, unique), Long.MAX_VALUE);
    }

    @Test
    void sortsStringsThatStopRepeating() {
        StructType schema = new StructType().add("s", StringType.STRING);
        Random random = new Random(1);
        List<String> values = IntStream.range(0, 40_000)
                .mapToObj(row -> row % 9 == 0 ? null : random.nextInt(row < 25_000 ? 50 : 1 << 30) + "x".repeat(200))
                .toList();

        assertSorts(
                List.of(Batch.of(schema, Vector.of(StringType.STRING, values))),
                List.of(new SortKey(ColumnPath.of("s"), true, false)),
                Long.MAX_VALUE);
    }

    @Test
    void sortsStringsThatShareLongPrefixes() {
        StructType schema = new StructType().add("s", StringType.STRING);
        List<String> values = new Random(1)
                .ints(2_000, 0, 3_000)
                .mapToObj(length -> "a".repeat(length) + length % 3)
                .toList();

        assertSorts(
                List.of(Batch.of(schema, Vector.of(StringType.STRING, values))),
                List.of(SortKey.ascending(ColumnPath.of("s"))),
                Long.MAX_VALUE);
    }

    @Test
    void aSpillFolderThatCannotBeWrittenIsNamed() throws IOException {
        Path blocked = Files.createFile(spillFolder.resolve("a-file")).resolve("spill");
        Batch batch =
                Batch.of(new StructType().add("v", LongType.LONG), LongVector.of(LongType.LONG, new long[10_000]));
        try (Resources defaults = Resources.defaults();
                Sorter sorter = new Sorter(
                        batch.schema(),
                        List.of(SortKey.ascending(ColumnPath.of("v"))),
                        1_000,
                        new Resources(defaults.workers(), defaults.budget(), blocked))) {
            assertThatThrownBy(() -> sorter.add(Slice.of(batch.asStruct())))
                    .isInstanceOf(SiltException.class)
                    .hasMessageContaining("spill folder " + blocked);
        }
    }

    private void assertSortsRandomRows(int seed, int rows, long memory) {
        RandomData data = new RandomData(seed);
        StructType schema = data.schema(2).add("nested", new StructType().add("key", data.primitiveType()));
        List<SortKey> keys = new ArrayList<>();
        for (int i = 0, count = 1 + seed % 3; i < count; i++) {
            schema = schema.add("k" + i, data.primitiveType(), data.random().nextBoolean());
            ColumnPath path = data.random().nextInt(5) == 0 ? ColumnPath.of("nested", "key") : ColumnPath.of("k" + i);
            keys.add(
                    new SortKey(path, data.random().nextBoolean(), data.random().nextBoolean()));
        }
        assertSorts(seed % 4 == 0 ? List.of(data.batch(schema, rows)) : data.batches(schema, rows), keys, memory);
    }

    private void assertSorts(List<Batch> batches, List<SortKey> keys, long memory) {
        StructType schema = batches.get(0).schema();
        Batch all = Concat.batches(schema, batches);
        Comparator<Integer> order = Comparator.comparing(unused -> 0);
        for (SortKey key : keys) {
            Vector column = key.column().in(all);
            Comparator<Object> values = (left, right) -> Order.compareValues(column.type(), left, right);
            values = key.descending() ? values.reversed() : values;
            order = order.thenComparing(
                    column::get, key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }
        List<Object> rows = Rows.of(all);
        List<Object> sorted = new ArrayList<>();
        try (Resources defaults = Resources.defaults();
                Sorter sorter = new Sorter(
                        schema, keys, memory, new Resources(defaults.workers(), defaults.budget(), spillFolder))) {
            batches.forEach(batch -> sorter.add(Slice.of(batch.asStruct())));
            assertThat(sorter.hasSpilled()).isEqualTo(memory < Long.MAX_VALUE);
            sorter.drain(slice -> sorted.addAll(Rows.of(Concat.of(schema, List.of(slice)))));
        }

        assertThat(sorted)
                .as("%s by %s", schema, keys)
                .isEqualTo(IntStream.range(0, rows.size())
                        .boxed()
                        .sorted(order)
                        .map(rows::get)
                        .toList());
        assertThat(spillFolder).isEmptyDirectory();
    }
}
