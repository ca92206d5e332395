package dev.silt.columnar.compute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DictionaryTest {
    @Test
    void longsAreNumberedInTheOrderFirstSeen() {
        long[] values = new Random(1)
                .longs(100_000, -20_000, 20_000)
                .map(value -> value << 40)
                .toArray();
        int[] ids = new int[values.length];

        new LongDictionary().intern(values, 0, values.length, ids, 0);

        Map<Long, Integer> expected = new HashMap<>();
        assertThat(ids)
                .isEqualTo(Arrays.stream(values)
                        .mapToInt(value -> expected.computeIfAbsent(value, unused -> expected.size()))
                        .toArray());
    }

    @Test
    void bytesAreNumberedInTheOrderFirstSeen() {
        for (int seed = 0; seed < 50; seed++) {
            RandomData data = new RandomData(seed);
            DataType type = seed % 2 == 0 ? StringType.STRING : BinaryType.BINARY;
            BytesDictionary dictionary = new BytesDictionary();
            Map<Object, Integer> expected = new LinkedHashMap<>();
            for (int part = 0; part < 3; part++) {
                Vector values = data.vector(type, false, 5_000);
                int[] ids = new int[values.size()];

                dictionary.intern(Slice.of(values), ids, 0);

                assertThat(ids)
                        .isEqualTo(Rows.of(values).stream()
                                .mapToInt(value -> expected.computeIfAbsent(value, unused -> expected.size()))
                                .toArray());
            }
            assertThat(Rows.of(dictionary.entries(type, dictionary.size()))).isEqualTo(List.copyOf(expected.keySet()));
        }
    }
}
