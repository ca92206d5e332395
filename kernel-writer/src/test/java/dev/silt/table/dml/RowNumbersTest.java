package dev.silt.table.dml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowNumbersTest {
    @Test
    void everySetOfGapsLeavesTheOtherRows() {
        for (int size = 0; size <= 10; size++) {
            for (int set = 0; set < 1 << size; set++) {
                assertThat(RowNumbers.except(size, members(set, size))).isEqualTo(members(~set, size));
            }
        }
    }

    private static int[] members(int set, int size) {
        return IntStream.range(0, size).filter(row -> (set >> row & 1) == 1).toArray();
    }
}
