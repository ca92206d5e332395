package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.testing.Rows;
import dev.silt.table.Tables.Item;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the transaction does for every operation: its lock, cancellation, progress and unknown outcomes. */
class TransactionTest {
    private static final int ALWAYS = Integer.MAX_VALUE;

    private final ManualClock clock = new ManualClock();

    @TempDir
    Path folder;

    private DeltaTable other;
    private FaultyStorage storage;
    private DeltaTable table;

    @BeforeEach
    void create() {
        other = Tables.items(folder);
        other.append(List.of(item(5, "a")));
        storage = FaultyStorage.over(folder);
        table = Internals.table(storage, SiltContext.defaults().withClock(clock));
    }

    private MergeBuilder upsert() {
        return table.merge(List.of(new Item(5, "a", "new"))).on("id").whenMatchedUpdateAll();
    }

    /** Its statistics span the key of {@link #upsert}, so only its rows can show that they do not match. */
    private static void appendAroundTheKey(DeltaTable to) {
        to.append(List.of(item(0, "b"), item(9, "b")));
    }

    private static void onAnotherThread(Runnable work) {
        CompletableFuture.runAsync(work, task -> new Thread(task).start())
                .orTimeout(1, TimeUnit.MINUTES)
                .join();
    }

    @Test
    void aFailureAfterTheCommitSaysThatItStands() {
        assertThatThrownBy(() -> Internals.run(upsert(), "merge", table, (transaction, resources) -> {
                    transaction.commit(transaction.log().latest(), snapshot -> Commit.on(snapshot, "WRITE"));
                    throw new StorageException("A spill file could not be closed.", null, false);
                }))
                .hasMessageEndingWith("Version 2 is committed all the same, so do not repeat it.");
    }

    @Test
    void othersCommitWhileAMergeReadsTheWinnersFiles() {
        storage.before(Verb.PUT, ".json", 1, () -> {
            appendAroundTheKey(other);
            storage.before(Verb.READ, ".parquet", 1, () -> onAnotherThread(() -> table.append(List.of(item(77, "c")))));
        });

        assertThat(upsert().run().version()).isEqualTo(4);
        assertThat(Tables.ids(other)).containsExactly(0L, 5L, 9L, 77L);
    }

    @Test
    void aMergeIsNotStarvedByAppendsThatItMustRead() {
        AtomicBoolean merged = new AtomicBoolean();
        List<CompletableFuture<Void>> appenders = new ArrayList<>();
        storage.before(Verb.READ, ".parquet", 1, () -> {
            appendAroundTheKey(table);
            for (int i = 0; i < 3; i++) {
                appenders.add(CompletableFuture.runAsync(
                        () -> {
                            for (int appends = 0; !merged.get(); appends++) {
                                assertThat(appends).isLessThan(500);
                                appendAroundTheKey(table);
                            }
                        },
                        task -> new Thread(task).start()));
            }
        });
        // A slow put keeps the lock taken, so that the merge always finds new files when its turn comes.
        storage.before(Verb.PUT, ".json", ALWAYS, () -> LockSupport.parkNanos(20_000_000));

        assertThat(upsert().run().rowsUpdated()).isOne();
        merged.set(true);
        appenders.forEach(CompletableFuture::join);
    }

    @Test
    void cancellationEndsALoopOfLostRaces() {
        storage.before(Verb.PUT, ".json", ALWAYS, () -> appendAroundTheKey(other));

        assertThatThrownBy(() -> upsert().cancelWhen(() -> other.snapshot().version() > 3)
                        .run())
                .isInstanceOf(CancellationException.class)
                .hasMessage("The merge was cancelled. Nothing was committed.");
        assertThat(other.snapshot().version()).isEqualTo(4);
        Tables.assertNoStrayFiles(other);
    }

    @Test
    void aTimeLimitEndsALoopOfLostRaces() {
        storage.before(Verb.PUT, ".json", ALWAYS, () -> {
            clock.advance(Duration.ofSeconds(1));
            appendAroundTheKey(other);
        });

        assertThatThrownBy(() -> table.write(List.of(item(1, "a")))
                        .timeLimit(Duration.ofSeconds(3))
                        .run())
                .isInstanceOf(CancellationException.class)
                .hasMessageContaining("time limit of PT3S");
        assertThat(other.snapshot().version()).isEqualTo(4);
        Tables.assertNoStrayFiles(other);
    }

    @Test
    void cancellationEndsTheWaitForAnotherThreadsCommit() {
        AtomicInteger asked = new AtomicInteger();
        storage.before(
                Verb.PUT,
                ".json",
                1,
                () -> onAnotherThread(() -> assertThatThrownBy(() -> table.alter()
                                .setProperty("a", "b")
                                .cancelWhen(() -> asked.incrementAndGet() > 5)
                                .run())
                        .isInstanceOf(CancellationException.class)));

        table.append(List.of(item(1, "a")));

        assertThat(other.snapshot().properties()).isEmpty();
    }

    @Test
    void everyOperationTakesTheSameProgressAndCancellation(@TempDir Path plain) throws IOException {
        Files.copy(folder.resolve(other.snapshot().files().get(0).storagePath()), plain.resolve("rows.parquet"));
        table.setProperties(Map.of("delta.enableChangeDataFeed", "true"));
        assertControlled(() -> table.write(List.of(item(6, "a"))), WriteBuilder::run, "write rows");
        assertControlled(this::upsert, MergeBuilder::run, "read source", "find rows", "change rows");
        assertControlled(() -> table.update().set("value = 'x'"), UpdateBuilder::run, "find rows", "change rows");
        assertControlled(
                () -> table.alter().addConstraint("not_seventh", "id % 7 > 0"), AlterBuilder::run, "check rows");
        assertControlled(() -> table.deleteWhere("id % 2 = 0"), DeleteBuilder::run, "find rows", "change rows");
        assertControlled(() -> table.changesFrom(3), changes -> Rows.of(changes.batches()), "read changes");
        assertControlled(() -> DeltaTable.convert(plain.toString()), ConvertBuilder::run, "read files");

        List<Progress> seen = new ArrayList<>();
        Scan scan = table.snapshot().scan().onProgress(seen::add);
        assertThatThrownBy(() -> scan.cancelWhen(() -> true).toBatches()).isInstanceOf(CancellationException.class);
        scan.toBatches();
        assertThat(seen).map(Progress::rows).containsExactly(1L);
    }

    private static <B extends OperationBuilder<B>> void assertControlled(
            Supplier<B> builder, Consumer<B> run, String... steps) {
        assertThatThrownBy(() -> run.accept(builder.get().cancelWhen(() -> true)))
                .isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> run.accept(builder.get().timeLimit(Duration.ZERO)))
                .isInstanceOf(CancellationException.class);
        List<Progress> seen = new ArrayList<>();
        run.accept(builder.get().onProgress(seen::add));
        assertThat(seen.stream().map(Progress::step).distinct()).containsExactly(steps);
        assertThat(seen.get(seen.size() - 1).share()).isEqualTo(1);
    }

    @Test
    void anUnknownOutcomeOfACommitThatArrivedIsSettledAsCommitted() {
        AtomicBoolean down = new AtomicBoolean();
        storage.after(Verb.PUT, ".json", 1, () -> down.set(true));
        FaultyStorage.Fault outage = () -> {
            if (down.get()) {
                throw new IOException("no route to host");
            }
        };
        storage.after(Verb.PUT, ".json", ALWAYS, outage).before(Verb.STATUS, ".json", ALWAYS, outage);
        UnknownOutcomeException unknown = unknownOutcome();
        other.append(List.of(item(2, "a")));

        assertThatThrownBy(unknown::settle).isInstanceOf(UnknownOutcomeException.class);
        down.set(false);
        assertThat(unknown.settle()).isTrue();
        assertThat(Tables.ids(table)).containsExactly(1L, 2L, 5L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitThatNeverArrivedIsSentAgainUnlessItsVersionIsTaken(boolean taken) {
        storage.before(Verb.PUT, ".json", 8, FaultyStorage.failWith(new IOException("timeout")));
        UnknownOutcomeException unknown = unknownOutcome();
        if (taken) {
            other.append(List.of(item(2, "a")));
        }

        assertThat(List.of(unknown.settle(), unknown.settle())).containsOnly(!taken);
        assertThat(Tables.ids(other)).containsExactly(taken ? 2L : 1L, 5L);
        Tables.assertNoStrayFiles(other);
    }

    private UnknownOutcomeException unknownOutcome() {
        return catchThrowableOfType(UnknownOutcomeException.class, () -> table.append(List.of(item(1, "a"))));
    }
}
