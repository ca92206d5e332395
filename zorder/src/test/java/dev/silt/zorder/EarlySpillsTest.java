package dev.silt.zorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EarlySpillsTest {
    private static final StructType SCHEMA = new StructType().add("key", LongType.LONG);
    private static final long MEMORY = 64 << 20;

    /** A row takes 32 bytes while it is sorted, so the 400,000 that are added fill a fifth of the memory. */
    @ParameterizedTest
    @CsvSource({"0, false", "400000, false", "3000000, false", "6000000, true", "100000000, false"})
    void aRunEndsEarlyOnlyIfAllRowsWillSpillAndMakeFewRuns(long allRows, boolean spills) {
        Random random = new Random(1);
        try (Resources resources = Resources.defaults();
                Sorter sorter =
                        new Sorter(SCHEMA, List.of(SortKey.ascending(ColumnPath.of("key"))), MEMORY, resources)) {
            EarlySpills runs = new EarlySpills(sorter, MEMORY, allRows);
            for (int batch = 0; batch < 8; batch++) {
                LongVector keys =
                        LongVector.of(LongType.LONG, random.longs(50_000).toArray());
                sorter.add(Slice.of(Batch.of(SCHEMA, keys).asStruct()));
                runs.added(keys.size());
            }

            assertThat(sorter.hasSpilled()).isEqualTo(spills);
        }
    }
}
