package dev.silt.columnar.sort;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RowStoreTest {
    private static final int ROWS = 8000;
    private static final ColumnPath COLUMN = ColumnPath.of("c");

    private static Vector longTexts(int distinct) {
        return Vector.of(
                StringType.STRING,
                IntStream.range(0, ROWS)
                        .mapToObj(row -> row % distinct + "x".repeat(4000))
                        .toList());
    }

    private static BytesVector joined(Vector texts) {
        return (BytesVector) stored(List.of(texts)).range(COLUMN, 0, ROWS);
    }

    private static RowStore stored(List<Vector> parts) {
        StructType schema = new StructType().add("c", parts.get(0).type());
        RowStore store = new RowStore(schema, new Workers(Runnable::run, 1, () -> false));
        for (Vector part : parts) {
            store.add(Slice.of(Batch.of(schema, part).asStruct()));
            store.store();
        }
        return store;
    }

    @Test
    void numbersKeepTheirValuesAsTheyNeedMoreAndMoreBits() {
        Random random = new Random(1);
        List<Vector> parts = new ArrayList<>();
        LongStream.Builder all = LongStream.builder();
        for (int bits = 0; bits <= Long.SIZE; bits++) {
            int unused = Long.SIZE - bits;
            long[] values = random.longs(1 + random.nextInt(20_000))
                    .map(value -> Long.MAX_VALUE - 5 + (unused == Long.SIZE ? 0 : value >> unused))
                    .toArray();
            Arrays.stream(values).forEach(all);
            parts.add(LongVector.of(LongType.LONG, values));
        }
        RowStore store = stored(parts);

        assertThat(((LongVector) store.range(COLUMN, 0, store.rows())).values())
                .isEqualTo(all.build().toArray());
    }

    @Test
    void narrowNumbersTakeLittleMemory() {
        long[] days = new Random(1).longs(100_000, 19_000, 20_000).toArray();

        assertThat(stored(List.of(LongVector.of(LongType.LONG, days))).heapBytes())
                .isEqualTo(2L * days.length);
    }

    @Test
    void textsKeepTheirValuesAndNullsWhenTheyStopRepeating() {
        List<String> texts = IntStream.range(0, 40_000)
                .mapToObj(row -> row % 5 == 0 ? null : (row < 20_000 ? row % 7 : row) + "x".repeat(1500))
                .toList();
        RowStore store = stored(List.of(
                Vector.of(StringType.STRING, texts.subList(0, 15_001)),
                Vector.of(StringType.STRING, texts.subList(15_001, 40_000))));

        BytesVector copy = (BytesVector) store.range(COLUMN, 0, texts.size());

        assertThat(copy.dictionary()).isNull();
        assertThat(IntStream.range(0, texts.size()).mapToObj(copy::get).toList())
                .isEqualTo(texts);
    }

    @Test
    void findingThatLongTextsAreUniqueTakesLittleMemory() {
        Vector texts = longTexts(ROWS);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        long before = threads.getCurrentThreadAllocatedBytes();
        BytesVector copy = joined(texts);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(copy.dictionary()).isNull();
        assertThat(allocated).isLessThan(texts.bytes(0, ROWS) * 5 / 4);
    }

    @Test
    void longTextsThatRepeatShareADictionary() {
        Vector texts = longTexts(100);

        BytesVector copy = joined(texts);

        assertThat(copy.dictionary().size()).isEqualTo(100);
        assertThat(copy.get(ROWS - 1)).isEqualTo(texts.get(ROWS - 1));
    }

    @Test
    void aKeyThatStopsRepeatingIsSortedWithoutWritingOutItsRepeats() {
        List<Vector> parts = new ArrayList<>(Collections.nCopies(8, longTexts(3)));
        parts.add(Vector.of(
                StringType.STRING,
                IntStream.range(0, 40_000).mapToObj(row -> "unique " + row).toList()));
        RowStore store = stored(parts);
        List<SortKey> keys = List.of(SortKey.ascending(COLUMN));
        long counted = store.heapBytes() + store.keyBytes(keys);
        long[] sortedRows = {0};
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] allocated = {threads.getCurrentThreadAllocatedBytes()};

        store.sort(keys, 1 << 20, part -> {
            if (sortedRows[0] == 0) {
                allocated[0] = threads.getCurrentThreadAllocatedBytes() - allocated[0];
            }
            sortedRows[0] += part.size();
        });

        assertThat(sortedRows[0]).isEqualTo(store.rows());
        assertThat(counted).isLessThan(8 << 20);
        assertThat(allocated[0]).isLessThan(32 << 20);
    }

    @Test
    void partsTellTheirSizeThoughOneLongTextIsFarMoreCommonThanTheShortOnes() {
        String common = "x".repeat(4000);
        Vector texts = Vector.of(
                StringType.STRING,
                IntStream.range(0, ROWS)
                        .mapToObj(row -> row % 2 == 0 ? common : "t" + row)
                        .toList());

        BytesVector copy = joined(texts);

        assertThat(copy.bytes(0, ROWS)).isGreaterThan(texts.bytes(0, ROWS) / 4);
        assertThat(Rows.of(copy)).isEqualTo(Rows.of(texts));
    }

    @Test
    void anEmptySliceAddsNoRow() {
        RowStore store =
                new RowStore(new StructType().add("c", LongType.LONG), new Workers(Runnable::run, 1, () -> false));
        Vector rows = Batch.of(
                        new StructType().add("c", LongType.LONG), LongVector.of(LongType.LONG, new long[] {1, 2}))
                .asStruct();

        store.add(new Slice(rows, 0, 0));
        store.add(new Slice(rows, 1, 2));
        store.store();

        assertThat(Rows.of(store.range(COLUMN, 0, store.rows()))).containsExactly(2L);
    }
}
