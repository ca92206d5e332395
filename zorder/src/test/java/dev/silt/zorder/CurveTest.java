package dev.silt.zorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CurveTest {
    @Test
    void mortonCodesInterleaveBitsOneByOne() {
        Random random = new Random(1);
        for (int dimensions = 1; dimensions <= 8; dimensions++) {
            Morton morton = new Morton(dimensions);
            int[] point = random.ints(dimensions, 0, 1 << morton.bits()).toArray();
            long[] code = new long[1];
            long expected = 0;
            for (int bit = morton.bits() - 1; bit >= 0; bit--) {
                for (int coordinate : point) {
                    expected = expected << 1 | ((coordinate >> bit) & 1);
                }
            }

            for (int dimension = 0; dimension < dimensions; dimension++) {
                morton.add(dimension, new int[] {point[dimension]}, code);
            }

            assertThat(code).containsExactly(expected);
        }
    }

    @Test
    void ranksKeepTheOrderOfValuesOfEveryType() {
        try (Resources resources = Resources.defaults()) {
            for (int seed = 0; seed < 200; seed++) {
                RandomData data = new RandomData(seed);
                DataType type = data.primitiveType();
                Vector sample = data.vector(type, true, 1 + seed);
                Vector values = Concat.of(type, List.of(Slice.of(sample), Slice.of(data.vector(type, true, 600))));
                Ranker ranker = new Ranker(sample, 1_000, resources.workers());
                TreeSet<Object> distinct = new TreeSet<>((left, right) -> Order.compareValues(type, left, right));
                IntStream.range(0, sample.size())
                        .mapToObj(sample::get)
                        .filter(Objects::nonNull)
                        .forEach(distinct::add);
                int[] expected = IntStream.range(0, values.size())
                        .mapToObj(values::get)
                        .mapToInt(value -> value == null
                                ? 0
                                : 1 + distinct.headSet(value, true).size())
                        .toArray();

                assertThat(ranker.ranks(values)).as("seed %d", seed).isEqualTo(expected);
                assertThat(ranker.ranks(sample)).as("seed %d", seed).isEqualTo(Arrays.copyOf(expected, sample.size()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 50_000})
    void cellsAreEqualHoweverFewTheValues(int distinct) {
        Random random = new Random(1);
        int[][] sample = {
            random.ints(60_000, 0, distinct).toArray(),
            random.ints(60_000, 0, distinct).toArray()
        };
        int[][] ranks = {
            random.ints(130_000, 0, distinct).toArray(),
            random.ints(130_000, 0, distinct).toArray()
        };
        int[] counts = new int[13];

        Arrays.stream(new Curve(sample, counts.length).cells(ranks)).forEach(cell -> counts[cell]++);

        assertThat(Arrays.stream(counts)).allSatisfy(count -> assertThat(count).isBetween(9_200, 10_800));
    }
}
