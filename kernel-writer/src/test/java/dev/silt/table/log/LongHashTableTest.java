package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongHashTableTest {
    @Test
    void agreesWithAHashMapWhileKeysComeAndGo() {
        Random random = new Random(1);
        LongHashTable table = new LongHashTable(1);
        Map<Long, Long> model = new HashMap<>();
        for (int step = 0; step < 50_000; step++) {
            // Few distinct low bits make long runs of neighbours, which also wrap around the table's end.
            long key = ((long) (1 + random.nextInt(12)) << 32) | (0xffffff00L + random.nextInt(256));
            int place = table.find(key);
            assertThat(place == LongHashTable.ABSENT ? null : table.get(place, 0))
                    .isEqualTo(model.get(key));
            if (place != LongHashTable.ABSENT && random.nextBoolean()) {
                table.remove(place);
                model.remove(key);
            } else {
                table.set(table.add(key), 0, step);
                model.put(key, (long) step);
            }
        }
    }
}
