package dev.silt.table.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.StorageException;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.metrics.AppenderState;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutageTest {
    record Event(long id) {}

    @TempDir
    Path folder;

    private final ManualClock clock = new ManualClock();
    private volatile boolean down;
    private FaultyStorage storage;
    private DeltaTable table;

    @BeforeEach
    void createTable() {
        DeltaTable.create(folder.toString(), Event.class).run();
        storage = FaultyStorage.over(folder);
        for (Verb verb : Verb.values()) {
            storage.before(verb, "", Integer.MAX_VALUE, () -> {
                if (down) {
                    throw new IOException("Connection refused");
                }
            });
        }
        table = Internals.table(storage, SiltContext.defaults().withClock(clock));
    }

    private void goDown() throws IOException {
        down = true;
        throw new IOException("Connection reset");
    }

    private List<Long> ids() {
        try (Stream<Event> rows = DeltaTable.open(folder).snapshot().scan().stream(Event.class)) {
            return rows.map(Event::id).sorted().toList();
        }
    }

    private static void awaitRetries(Appender appender, long count) {
        while (appender.counters().retries() < count && appender.state() != AppenderState.STOPPED) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void keepsItsRowsAndPushesBackUntilTheStoreReturns(boolean upserts) {
        AppenderBuilder options = table.appender().commitSize(1);
        Appender appender = (upserts ? options.upsertOn("id") : options).open();
        down = true;
        CompletableFuture<Long> first = appender.append(List.of(new Event(1)), new OffsetRange("a", 0, 1));
        awaitRetries(appender, 1);
        clock.advance(Duration.ofSeconds(299));
        awaitRetries(appender, appender.counters().retries() + 1);
        CompletableFuture<Long> second = CompletableFuture.supplyAsync(
                () -> appender.append(new Event(2)).join(), AppenderTest::startUntilFull);

        assertThat(appender.state()).isEqualTo(AppenderState.RETRYING);
        assertThat(appender.failure().orElseThrow()).hasMessageContaining("Connection refused");
        assertThat(appender.counters().lag()).isEqualTo(Duration.ofSeconds(299));
        assertThat(first).isNotDone();

        down = false;
        assertThat(List.of(first.join(), second.join())).containsExactly(1L, 2L);
        assertThat(appender.state()).isEqualTo(AppenderState.RUNNING);
        assertThat(appender.failure()).isEmpty();

        // The next outage has the whole time again.
        clock.advance(Duration.ofHours(1));
        storage.before(Verb.CREATE, ".parquet", 1, FaultyStorage.failWith(new IOException("Slow down")));
        CompletableFuture<Long> third = appender.append(new Event(3));
        appender.close();

        assertThat(third).isCompletedWithValue(3L);
        assertThat(appender.state()).isEqualTo(AppenderState.CLOSED);
        assertThat(ids()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void stopsOnceTheTimeForRetriesIsUp() {
        Appender appender = table.appender().maxDelay(Duration.ZERO).open();
        down = true;
        CompletableFuture<Long> first = appender.append(new Event(1));
        awaitRetries(appender, 1);
        CompletableFuture<Long> second = appender.append(new Event(2));
        clock.advance(Duration.ofMinutes(5));

        assertThatThrownBy(appender::close)
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("kept trying for 300 s");
        assertThat(List.of(first, second)).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(appender.state()).isEqualTo(AppenderState.STOPPED);
        assertThat(appender.counters().lag()).isEqualTo(Duration.ofMinutes(5));
        assertThat(ids()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"arrived", "did not arrive", "lost its version"})
    void settlesAnUnknownOutcomeAndStoresTheRowsOnce(String commit) {
        if (commit.equals("arrived")) {
            storage.after(Verb.PUT, ".json", 1, this::goDown);
        } else {
            storage.before(Verb.PUT, ".json", 1, this::goDown);
        }
        boolean raced = commit.equals("lost its version");
        try (Appender appender = table.appender().commitSize(1).open()) {
            CompletableFuture<Long> rows = appender.append(new Event(1));
            awaitRetries(appender, 2);
            assertThat(appender.failure()).containsInstanceOf(UnknownOutcomeException.class);
            if (raced) {
                DeltaTable.open(folder).append(List.of(new Event(2)));
            }
            down = false;

            assertThat(rows.join()).isEqualTo(raced ? 2 : 1);
        }
        assertThat(ids()).isEqualTo(raced ? List.of(1L, 2L) : List.of(1L));
        assertThat(folder.toFile().list((parent, name) -> name.endsWith(".parquet")))
                .hasSameSizeAs(ids());
    }

    @Test
    void anOutcomeThatStaysUnknownFailsOnlyItsOwnCallsAsSuch() {
        storage.after(Verb.PUT, ".json", 1, this::goDown);
        Appender appender = table.appender().maxDelay(Duration.ZERO).open();
        CompletableFuture<Long> sent = appender.append(new Event(1));
        awaitRetries(appender, 1);
        CompletableFuture<Long> unsent = appender.append(new Event(2));
        clock.advance(Duration.ofMinutes(5));

        assertThatThrownBy(appender::close).isInstanceOf(UnknownOutcomeException.class);
        assertThatThrownBy(unsent::join).hasCauseInstanceOf(StorageException.class);
        down = false;
        assertThat(((UnknownOutcomeException)
                                sent.handle((version, failure) -> failure).join())
                        .settle())
                .isTrue();
        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void appendersOfOneBudgetHoldOnlyAPartOfItTogether() throws InterruptedException {
        long budget = 1 << 20;
        DeltaTable small = Internals.table(storage, table.context().withMemoryBudget(budget));
        List<Appender> appenders =
                Stream.generate(small.appender()::open).limit(12).toList();
        List<Thread> feeders = new ArrayList<>();
        AtomicInteger taken = new AtomicInteger();
        down = true;
        for (Appender appender : appenders) {
            feeders.add(AppenderTest.startUntilFull(() -> {
                while (down) {
                    assertThat(appender.append(new Event(taken.getAndIncrement())))
                            .isNotCancelled();
                }
            }));
        }

        assertThat(Appenders.sum(appenders.stream().map(Appender::counters).toList())
                        .bytesHeld())
                .isBetween(budget / 3, budget * 2 / 3);
        down = false;
        for (Thread feeder : feeders) {
            feeder.join();
        }
        appenders.forEach(Appender::close);
        assertThat(ids()).doesNotHaveDuplicates().hasSize(taken.get());
    }
}
