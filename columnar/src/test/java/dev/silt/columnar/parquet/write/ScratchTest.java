package dev.silt.columnar.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScratchTest {
    @Test
    void theBuffersOfALargeChunkGoOnceOnlySmallOnesFollow() {
        int large = 1 << 20;
        try (Scratch scratch = Scratch.borrow(large)) {
            assertThat(scratch.longs(large).length).isGreaterThanOrEqualTo(large);
        }
        for (int chunk = 0; chunk < 1000; chunk++) {
            Scratch.borrow(100).close();
        }
        try (Scratch scratch = Scratch.borrow(100)) {
            assertThat(scratch.longs(100).length).isLessThan(large);
        }
    }
}
