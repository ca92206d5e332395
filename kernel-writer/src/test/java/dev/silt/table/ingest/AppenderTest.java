package dev.silt.table.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.ConflictException;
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
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AppenderTest {
    record Event(Long id, String kind) {}

    @TempDir
    Path folder;

    private final ManualClock clock = new ManualClock();
    private FaultyStorage storage;
    private DeltaTable table;

    @BeforeEach
    void createTable() {
        DeltaTable.create(folder.toString(), "id BIGINT NOT NULL, kind STRING").run();
        storage = FaultyStorage.over(folder);
        table = Internals.table(storage, SiltContext.defaults().withClock(clock));
    }

    private static List<Event> events(long from, long to) {
        return LongStream.range(from, to).mapToObj(id -> new Event(id, "a")).toList();
    }

    private List<Long> ids() {
        try (Stream<Map<String, Object>> rows =
                DeltaTable.open(folder).snapshot().scan().maps()) {
            return rows.map(row -> (Long) row.get("id")).sorted().toList();
        }
    }

    private static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    /** Holds up the next such request until the second semaphore is released. The first tells that it has come. */
    private Semaphore[] stall(Verb verb, String pathEnd) {
        Semaphore[] gates = {new Semaphore(0), new Semaphore(0)};
        storage.before(verb, pathEnd, 1, () -> {
            gates[0].release();
            gates[1].acquireUninterruptibly();
        });
        return gates;
    }

    @Test
    void commitsOnceTheOldestRowHasWaitedLongEnough() {
        try (Appender appender =
                table.appender().maxDelay(Duration.ofMillis(20)).open()) {
            CompletableFuture<Long> first = appender.append(new Event(0L, "a"));
            clock.advance(Duration.ofMillis(19));
            CompletableFuture<Long> second = appender.append(List.of(Map.of("id", 1)));

            assertThat(ids()).isEmpty();
            assertThat(appender.counters().lag()).isEqualTo(Duration.ofMillis(19));
            assertThat(appender.counters().bytesHeld()).isPositive();

            clock.advance(Duration.ofMillis(1));
            assertThat(List.of(first.join(), second.join())).containsExactly(1L, 1L);
            assertThat(ids()).containsExactly(0L, 1L);
            assertThat(appender.counters())
                    .isEqualTo(new AppenderCounters(new AppenderCounters.Counts(2, 0, 1, 0, 1, Duration.ZERO, 0)));
        }
    }

    @Test
    void commitsBySizeWhileTheClockStandsStillAndTheRestOnClose() {
        Appender appender = table.appender().commitSize(10_000).open();
        assertThat(appender.append(events(0, 2000)).join()).isEqualTo(1);
        CompletableFuture<Long> rest = appender.append(events(2000, 2001));

        Thread.currentThread().interrupt();
        appender.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(rest).isCompletedWithValue(2L);
        assertThat(ids()).isEqualTo(range(0, 2001));
        assertThatThrownBy(() -> appender.append(events(0, 1)).join()).hasMessageContaining("closed");
    }

    @Test
    void oneThreadsBadRecordsFailNoOthers() {
        try (Appender appender = table.appender().commitSize(50_000).open()) {
            List<CompletableFuture<Void>> threads = LongStream.range(0, 8)
                    .mapToObj(thread -> CompletableFuture.runAsync(
                            () -> feed(appender, 250 * thread), work -> new Thread(work).start()))
                    .toList();
            threads.forEach(CompletableFuture::join);
        }
        assertThat(ids()).isEqualTo(range(0, 2000));
    }

    private static void feed(Appender appender, long from) {
        List<CompletableFuture<Long>> futures = new ArrayList<>();
        for (Event event : events(from, from + 250)) {
            futures.add(appender.append(event));
            if (event.id() % 50 == 0) {
                assertThatThrownBy(() -> futures.add(appender.append(List.of(event, new Event(null, "bad")))))
                        .isInstanceOf(BadRowException.class)
                        .hasMessageContaining("row 2, column \"id\"");
            }
        }
        appender.flush();
        assertThat(futures).allSatisfy(future -> assertThat(future).isCompleted());
    }

    @Test
    void rowsThatOnlyTheWriterRefusesFailAlone(@TempDir Path other) {
        DeltaTable partitioned = DeltaTable.create(other.toString(), Event.class)
                .partitionBy("id")
                .property("silt.maxPartitionsPerWrite", "2")
                .context(table.context())
                .run();
        try (Appender appender = partitioned.appender().open()) {
            CompletableFuture<Long> before = appender.append(events(0, 2));
            CompletableFuture<Long> tooMany = appender.append(events(2, 5));
            CompletableFuture<Long> after = appender.append(events(5, 7));
            appender.flush();

            assertThat(List.of(before.join(), after.join())).containsExactly(1L, 2L);
            assertThatThrownBy(tooMany::join).hasMessageContaining("partitions");
            assertThat(appender.counters())
                    .isEqualTo(new AppenderCounters(new AppenderCounters.Counts(4, 3, 2, 0, 2, Duration.ZERO, 0)));
        }
    }

    @Test
    void pushesBackWhileFull() {
        Semaphore[] commit = stall(Verb.PUT, ".json");
        try (Appender appender = table.appender().commitSize(1).open()) {
            CompletableFuture<Long> first = appender.append(events(0, 1));
            commit[0].acquireUninterruptibly();

            CompletableFuture<Long> givenUp = CompletableFuture.supplyAsync(
                    () -> appender.append(events(9, 10)).join(),
                    work -> startUntilFull(work).interrupt());
            Throwable refusal = givenUp.handle((version, failure) -> failure).join();
            CompletableFuture<Long> second = CompletableFuture.supplyAsync(
                    () -> appender.append(events(1, 2)).join(), AppenderTest::startUntilFull);
            commit[1].release();

            assertThat(refusal).hasCauseInstanceOf(CancellationException.class).hasMessageContaining("full");
            assertThat(List.of(first.join(), second.join())).containsExactly(1L, 2L);
        }
        assertThat(ids()).containsExactly(0L, 1L);
    }

    static Thread startUntilFull(Runnable work) {
        Thread thread = new Thread(work);
        thread.start();
        while (thread.isAlive()
                && Stream.of(thread.getStackTrace())
                        .noneMatch(frame -> frame.getClassName().equals(Backlog.class.getName())
                                && frame.getMethodName().equals("await"))) {
            Thread.onSpinWait();
        }
        return thread;
    }

    @Test
    void rowsBecomeDurableWhileACheckpointHangs() {
        Semaphore[] checkpoint = stall(Verb.CREATE, ".checkpoint.parquet");
        try (Appender appender = table.appender().commitSize(1).open()) {
            for (long id = 0; id < 35; id++) {
                assertThat(appender.append(events(id, id + 1)).join()).isEqualTo(id + 1);
                if (id == 9) {
                    checkpoint[0].acquireUninterruptibly();
                }
            }
            checkpoint[1].release();
        }
        assertThat(folder.resolve("_delta_log").toFile().list((parent, name) -> name.endsWith(".parquet")))
                .containsExactlyInAnyOrder(
                        "00000000000000000010.checkpoint.parquet", "00000000000000000030.checkpoint.parquet");
    }

    @Test
    void aWriterThatLostItsSourceStoresNothingOfItButTheRest() {
        try (Appender stale = table.appender().open()) {
            CompletableFuture<Long> lost = stale.append(events(0, 5), new OffsetRange("a", 0, 5));
            CompletableFuture<Long> following = stale.append(events(5, 8), new OffsetRange("a", 5, 8));
            CompletableFuture<Long> otherSource = stale.append(events(10, 12), new OffsetRange("b", 0, 2));
            try (Appender winner = DeltaTable.open(folder).appender().open()) {
                assertThat(winner.append(events(0, 3), new OffsetRange("a", winner.offset("a"), 3)))
                        .isNotCancelled();
            }
            stale.flush();

            assertThatThrownBy(lost::join)
                    .hasCauseInstanceOf(ConflictException.class)
                    .hasMessageContaining("offset 3");
            assertThat(following).isCompletedExceptionally();
            assertThat(otherSource).isCompletedWithValue(2L);
            assertThat(stale.append(events(3, 10), new OffsetRange("a", stale.offset("a"), 10)))
                    .isNotCancelled();
        }
        assertThat(ids()).isEqualTo(range(0, 12));
        assertThat(table.snapshot().applicationVersion("a")).hasValue(10);
        assertThat(folder.toFile().list((parent, name) -> name.endsWith(".parquet")))
                .hasSize(3);
    }

    @Test
    void aRangeAfterAGapIsRefusedAndOneWithoutRowsMovesTheOffset() {
        try (Appender appender = table.appender().commitSize(1).open()) {
            assertThatThrownBy(appender.append(events(5, 6), new OffsetRange("a", 5, 6))::join)
                    .hasCauseInstanceOf(ConflictException.class);
            assertThat(appender.append(List.of(), new OffsetRange("a", 0, 5)).join())
                    .isEqualTo(1);
            assertThat(appender.offset("a")).isEqualTo(5);
        }
        assertThat(ids()).isEmpty();
    }

    @Test
    void refusesOffsetsInATableThatWouldForgetThem() {
        table.setProperties(Map.of("delta.setTransactionRetentionDuration", "interval 1 day"));
        try (Appender appender = table.appender().open()) {
            assertThatThrownBy(() -> appender.offset("a")).hasMessageContaining("setTransactionRetentionDuration");
        }
    }

    @Test
    void waitingRowsAreFittedToASchemaThatChanged() {
        try (Appender appender = table.appender().open()) {
            CompletableFuture<Long> fits = appender.append(events(1, 2));
            CompletableFuture<Long> breaks = appender.append(new Event(2L, null));
            DeltaTable.open(folder)
                    .write(List.of(Map.of("id", 0, "kind", "a")))
                    .overwrite()
                    .overwriteSchema()
                    .schema("id BIGINT, kind STRING NOT NULL, extra INT")
                    .run();
            appender.flush();

            assertThat(fits).isCompleted();
            assertThatThrownBy(breaks::join).hasCauseInstanceOf(BadRowException.class);
        }
        assertThat(ids()).containsExactly(0L, 1L);
    }

    @Test
    void aLastingFailureOfTheStoreStopsItAndReachesEveryCaller() {
        Appender appender = table.appender().open();
        storage.before(Verb.CREATE, ".parquet", 1, FaultyStorage.failWith(new IOException("No space left on device")));
        CompletableFuture<Long> rows = appender.append(events(0, 1));

        assertThatThrownBy(appender::flush).hasMessageContaining("No space");
        assertThatThrownBy(rows::join).hasMessageContaining("No space");
        assertThatThrownBy(() -> appender.append(events(1, 2)).join()).hasMessageContaining("has stopped");
        assertThatThrownBy(appender::close).hasMessageContaining("No space");
        clock.advance(Duration.ofMinutes(1));
        assertThat(appender.state()).isEqualTo(AppenderState.STOPPED);
        assertThat(appender.failure().orElseThrow()).hasMessageContaining("No space");
        assertThat(appender.counters())
                .isEqualTo(new AppenderCounters(new AppenderCounters.Counts(0, 1, 0, 0, 0, Duration.ofMinutes(1), 0)));
        assertThat(ids()).isEmpty();
    }

    @Test
    void withoutRetriesAnUnknownOutcomeIsReportedAsSuchAndKeepsItsFiles() {
        storage.after(Verb.PUT, ".json", 100, FaultyStorage.failWith(new IOException("no reply")));
        List<CompletableFuture<Long>> rows = new ArrayList<>();

        assertThatThrownBy(() -> {
                    try (Appender appender =
                            table.appender().retryFor(Duration.ZERO).open()) {
                        rows.add(appender.append(events(0, 1)));
                        appender.flush();
                    }
                })
                .isInstanceOf(UnknownOutcomeException.class);

        assertThatThrownBy(rows.get(0)::join).hasCauseInstanceOf(UnknownOutcomeException.class);
        assertThat(ids()).containsExactly(0L);
    }

    @Test
    void aColumnThatIsDroppedWhileRowsWaitFailsOnlyTheCallsThatHaveValuesForIt(@TempDir Path other) {
        DeltaTable mapped = DeltaTable.create(other.toString(), "id BIGINT, note STRING")
                .property("delta.columnMapping.mode", "name")
                .run();
        try (Appender waiting = mapped.appender().maxDelay(Duration.ofDays(1)).open()) {
            CompletableFuture<Long> without = waiting.append(List.of(Map.of("id", 1)));
            CompletableFuture<Long> with = waiting.append(List.of(Map.of("id", 2, "note", "x")));
            mapped.alter().dropColumn("note").run();
            waiting.flush();

            assertThat(without).isCompletedWithValue(2L);
            assertThatThrownBy(with::join).hasCauseInstanceOf(BadInputException.class);
        }
    }

    @Test
    void aCallbackCanAppendToAFullAppenderButNotWaitForIt() {
        try (Appender appender = table.appender().open()) {
            CompletableFuture<Long> first = appender.append(events(0, 1));
            CompletableFuture<Long> chained = first.thenCompose(version -> appender.append(events(1, 2)));
            CompletableFuture<Void> flushing = first.thenRun(appender::flush);
            appender.flush();
            appender.flush();

            assertThat(chained).isCompletedWithValue(2L);
            assertThatThrownBy(flushing::join).hasCauseInstanceOf(IllegalStateException.class);
        }
    }
}
