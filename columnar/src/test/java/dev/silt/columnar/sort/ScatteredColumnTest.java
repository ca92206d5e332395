package dev.silt.columnar.sort;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StringType;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScatteredColumnTest {
    private static final int ROWS = 8000;

    private static Vector longTexts(int distinct) {
        return Vector.of(
                StringType.STRING,
                IntStream.range(0, ROWS)
                        .mapToObj(row -> row % distinct + "x".repeat(4000))
                        .toList());
    }

    private static BytesVector joined(Vector texts) {
        return (BytesVector) new ScatteredColumn(List.of(Slice.of(texts)), ROWS).joined();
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
}
