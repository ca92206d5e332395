package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PartitionIdsTest {
    private static final MapType TYPE = new MapType(StringType.STRING, StringType.STRING, true);
    private static final @Nullable String[] TEXTS = {"a", "b", "c", "", "a text that is longer than a key", null};

    @Test
    void onlyEqualMapsShareAnIdWithinAndAcrossBatches() {
        Random random = new Random(1);
        PartitionIds numbering = new PartitionIds();
        Map<Integer, Map<String, @Nullable String>> byId = new HashMap<>();
        for (int batch = 0; batch < 40; batch++) {
            int mostEntries = batch % 4;
            List<Map<String, @Nullable String>> maps =
                    Stream.generate(() -> draw(random, mostEntries)).limit(3000).toList();

            int[] ids = numbering.of((ListVector) Vector.of(TYPE, maps));

            for (int row = 0; row < ids.length; row++) {
                byId.putIfAbsent(ids[row], maps.get(row));
                assertThat(byId.get(ids[row])).isEqualTo(maps.get(row));
                assertThat(ids[row]).isBetween(0, numbering.limit() - 1);
            }
        }
        // There are 1 + 18 + 216 + 1,296 such maps in all orders, and a shorter one has an id for each batch's longest.
        assertThat(byId).hasSizeLessThan(3 * 1531);
    }

    private static Map<String, @Nullable String> draw(Random random, int mostEntries) {
        Map<String, @Nullable String> map = new LinkedHashMap<>();
        for (int i = 0; i < mostEntries; i++) {
            if (random.nextInt(4) > 0) {
                map.put(String.valueOf(TEXTS[random.nextInt(3)]), TEXTS[random.nextInt(TEXTS.length)]);
            }
        }
        return map;
    }
}
