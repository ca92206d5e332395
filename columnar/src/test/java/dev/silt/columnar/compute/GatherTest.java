package dev.silt.columnar.compute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.StructType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class GatherTest {
    @Test
    void gatherPicksTheSameRowsAsIndexing() {
        for (int seed = 0; seed < 200; seed++) {
            RandomData data = new RandomData(seed);
            Batch batch = data.batch(data.schema(3), 150);
            int[] rows = data.random().ints(200, 0, batch.size()).toArray();
            List<Object> all = Rows.of(batch);

            assertThat(Rows.of(Gather.rows(batch, rows, 7, 190)))
                    .as("seed %d", seed)
                    .isEqualTo(Arrays.stream(rows, 7, 190).mapToObj(all::get).toList());
            assertThat(Rows.of(Gather.range(batch, 3, 131))).as("seed %d", seed).isEqualTo(all.subList(3, 131));
        }
    }

    @Test
    void concatKeepsEveryRowInOrder() {
        for (int seed = 0; seed < 200; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(3);
            List<Batch> batches = data.batches(schema, 300);

            assertThat(Rows.of(Concat.batches(schema, batches)))
                    .as("seed %d", seed)
                    .isEqualTo(Rows.of(batches));
        }
    }
}
