package dev.silt.columnar.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void nestedWorkFinishesOnAnExecutorThatNeverRunsAnything() {
        try (Workers workers = new Workers(work -> {}, 4, () -> false)) {
            assertThat(workers.map(3, i -> workers.map(2, j -> 10 * i + j)))
                    .containsExactly(List.of(0, 1), List.of(10, 11), List.of(20, 21));
        }
    }

    @Test
    void aFailureReachesTheCallerOnlyAfterRunningTasksHaveEnded() {
        AtomicInteger running = new AtomicInteger();
        try (Workers workers = new Workers(Workers.sharedExecutor(), 4, () -> false)) {
            assertThatThrownBy(() -> workers.forEach(1_000, i -> {
                        if (i == 20) {
                            throw new SiltException("task 20");
                        }
                        running.incrementAndGet();
                        new Random(i).doubles(5_000).sorted().forEach(unused -> {});
                        running.decrementAndGet();
                    }))
                    .hasMessage("task 20");
            assertThat(running).hasValue(0);
        }
    }

    @Test
    void cancellationStopsTasksThatHaveNotStarted() {
        AtomicInteger ran = new AtomicInteger();
        try (Workers workers = new Workers(Workers.sharedExecutor(), 1, () -> ran.get() == 3)) {
            assertThatThrownBy(() -> workers.forEach(10, unused -> ran.incrementAndGet()))
                    .isInstanceOf(CancellationException.class);
            assertThat(ran).hasValue(3);
        }
    }

    @Test
    void closingWaitsForOffloadedWorkAndWhatThatOffloads() {
        for (int round = 0; round < 200; round++) {
            AtomicInteger running = new AtomicInteger();
            CountDownLatch started = new CountDownLatch(1);
            try (Workers workers = new Workers(Runnable::run, 1, () -> false)) {
                Workers.Task<Boolean> unused = workers.offload(() -> {
                    running.incrementAndGet();
                    started.countDown();
                    for (int i = 0; i < 5; i++) {
                        workers.offload(() -> true).discard();
                    }
                    return running.decrementAndGet() == 0;
                });
                assertThatCode(started::await).doesNotThrowAnyException();
            }
            assertThat(running).hasValue(0);
        }
    }
}
