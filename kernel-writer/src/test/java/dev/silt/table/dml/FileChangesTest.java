package dev.silt.table.dml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.vector.Batch;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.FileRows;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** Whole batches against one row at a time, over each kind of container that a bitmap has. */
class FileChangesTest {
    private static final DataFile FILE =
            new DataFile("a", Map.of(), 1, 1, true, null, Map.of(), null, null, null, null);
    private static final double[] DENSITIES = {0.0005, 0.05, 0.07, 0.5, 0.9999, 1};

    private final Random random = new Random(1);

    @Test
    void deletingBatchesMarksExactlyTheirRows() throws IOException {
        for (int round = 0; round < 40; round++) {
            FileChanges changes = new FileChanges(FILE);
            RoaringBitmap expected = new RoaringBitmap();
            for (FileRows rows : batches(start(round))) {
                changes.deleteAll(rows);
                IntStream.range(0, rows.batch().size()).forEach(row -> expected.add((int) rows.position(row)));
            }

            // A container of the wrong kind for its size would only show once it is stored.
            ByteBuffer stored = ByteBuffer.allocate(changes.changed.serializedSizeInBytes());
            changes.changed.serialize(stored);
            RoaringBitmap read = new RoaringBitmap();
            read.deserialize(stored.flip());
            assertThat(read.toArray()).isEqualTo(expected.toArray());
            assertThat(changes.rowsDeleted()).isEqualTo(expected.getLongCardinality());
        }
    }

    @Test
    void theRowsAtSomePositionsAreFoundInEachBatch() {
        for (int round = 0; round < 40; round++) {
            RoaringBitmap positions = new RoaringBitmap();
            for (FileRows rows : batches(start(round))) {
                IntStream.range(0, rows.batch().size()).forEach(row -> positions.add((int) rows.position(row)));
            }
            if (round % 3 > 0) {
                positions.runOptimize();
            }

            for (FileRows rows : batches(start(round))) {
                assertThat(FileChanges.rowsAt(positions, rows))
                        .isEqualTo(IntStream.range(0, rows.batch().size())
                                .filter(row -> positions.contains((int) rows.position(row)))
                                .toArray());
            }
        }
    }

    private static long start(int round) {
        return round % 4 == 0 ? Integer.MAX_VALUE - 100_000L : 0;
    }

    /** Batches of one file, with rows missing inside them and between them. */
    private List<FileRows> batches(long start) {
        List<FileRows> batches = new ArrayList<>();
        for (long first = start; first < start + 300_000; ) {
            int span = 1 + random.nextInt(random.nextBoolean() ? 100_000 : 3_000);
            double density = DENSITIES[random.nextInt(DENSITIES.length)];
            int[] offsets = IntStream.range(0, span)
                    .filter(row -> random.nextDouble() < density)
                    .toArray();
            if (offsets.length > 0 && random.nextInt(6) > 0) {
                Batch batch = new Batch(new StructType(), offsets.length, List.of());
                batches.add(new FileRows(FILE, batch, first, offsets.length == span ? null : offsets));
            }
            first += span;
        }
        return batches;
    }
}
