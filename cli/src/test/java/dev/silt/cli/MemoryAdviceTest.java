package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryAdviceTest {
    @Test
    void aFullHeapIsToldToGrowBeyondItsPresentSize() {
        assertThat(MemoryAdvice.of("Java heap space", 247 << 20)).contains("247 MiB", "-Xmx512m");
        assertThat(MemoryAdvice.of("Java heap space", 8L << 30)).contains("-Xmx16384m");
        assertThat(Main.describe(new OutOfMemoryError("Java heap space")))
                .contains("-Xmx")
                .doesNotContain("Lower");
    }

    @Test
    void aLackOfThreadsIsNotBlamedOnTheHeap() {
        assertThat(Main.describe(new OutOfMemoryError("unable to create native thread")))
                .contains("native thread", "--threads")
                .doesNotContain("-Xmx");
    }
}
