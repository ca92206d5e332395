package dev.silt.table.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.silt.columnar.StorageException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.ingest.Appender;
import dev.silt.table.metrics.CommitReport.Outcome;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class MetricsListenerTest implements MetricsListener {
    record Event(long id) {}

    @TempDir
    Path folder;

    private final List<CommitReport> commits = new CopyOnWriteArrayList<>();
    private final List<ScanReport> scans = new CopyOnWriteArrayList<>();
    private final List<CheckpointReport> checkpoints = new CopyOnWriteArrayList<>();
    private final List<UpkeepFailure> failures = new CopyOnWriteArrayList<>();
    private FaultyStorage storage;
    private DeltaTable table;

    @Override
    public void onCommit(CommitReport commit) {
        commits.add(commit);
    }

    @Override
    public void onScan(ScanReport scan) {
        scans.add(scan);
    }

    @Override
    public void onCheckpoint(CheckpointReport checkpoint) {
        checkpoints.add(checkpoint);
    }

    @Override
    public void onUpkeepFailure(UpkeepFailure failure) {
        failures.add(failure);
    }

    /** A listener that throws comes first, so every test shows that it disturbs neither the work nor the next listener. */
    @BeforeEach
    void createTable() {
        DeltaTable.create(folder.toString(), Event.class).run().append(List.of(new Event(1), new Event(2)));
        storage = FaultyStorage.over(folder);
        MetricsListener broken = new MetricsListener() {
            @Override
            public void onCommit(CommitReport commit) {
                throw new NoClassDefFoundError("a broken listener");
            }
        };
        table = Internals.table(
                storage,
                SiltContext.defaults().withListener(broken).withListener(this).withThreads(2));
    }

    @Test
    void aCommitThatWasPlannedAgainIsReportedOnceWithItsConflict() {
        storage.before(Verb.PUT, ".json", 1, () -> DeltaTable.open(folder).append(List.of(new Event(1), new Event(3))));
        long bytes = table.delete("id = 1").bytesAdded();
        table.delete("id = 1");

        assertThat(commits).singleElement().satisfies(commit -> {
            assertThat(commit.table()).isEqualTo(table.location());
            assertThat(commit.operation()).isEqualTo("DELETE");
            assertThat(commit.outcome()).isEqualTo(Outcome.COMMITTED);
            assertThat(commit.version()).isEqualTo(3);
            assertThat(commit.attempts()).isGreaterThan(2);
            assertThat(commit.conflicts()).isEqualTo(1);
            assertThat(commit.filesRemoved()).isEqualTo(2);
            assertThat(commit.bytesAdded()).isEqualTo(bytes);
            assertThat(commit.duration()).isPositive();
        });
    }

    @Test
    void failedAndUnknownCommitsAreReportedWithoutFiles() {
        storage.before(
                Verb.PUT,
                ".json",
                1,
                () -> DeltaTable.open(folder)
                        .alter()
                        .addConstraint("small", "id < 9")
                        .run());
        assertThatThrownBy(() -> table.append(List.of(new Event(9)))).isInstanceOf(ConflictException.class);
        storage.before(Verb.PUT, ".json", 8, FaultyStorage.failWith(new IOException("timeout")));
        assertThat(catchThrowableOfType(UnknownOutcomeException.class, () -> table.append(List.of(new Event(3))))
                        .settle())
                .isTrue();

        assertThat(commits)
                .extracting(
                        CommitReport::outcome,
                        CommitReport::conflicts,
                        CommitReport::filesAdded,
                        CommitReport::rowsWritten)
                .containsExactly(
                        tuple(Outcome.FAILED, 1, 0L, 0L),
                        tuple(Outcome.UNKNOWN, 0, 0L, 0L),
                        tuple(Outcome.COMMITTED, 0, 1L, 1L));
    }

    @Test
    void eachScanIsReportedOnceHoweverItEnds() {
        assertThat(table.snapshot().scan().toBatches()).hasSize(1);
        assertThat(table.snapshot().scan().count()).isEqualTo(2);
        table.snapshot().scan().where("id = 7").batches().close();
        storage.before(Verb.READ, ".parquet", 100, FaultyStorage.failWith(new IOException("timeout")));
        assertThatThrownBy(table.snapshot().scan()::toBatches).isInstanceOf(StorageException.class);
        assertThatThrownBy(table.snapshot().scan().where("id = 2")::count).isInstanceOf(StorageException.class);

        assertThat(scans).extracting(ScanReport::failed).containsExactly(false, false, false, true, true);
        assertThat(scans.subList(0, 3))
                .extracting(ScanReport::filesRead, ScanReport::filesSkipped, ScanReport::rowsReturned)
                .containsExactly(tuple(1L, 0L, 2L), tuple(0L, 1L, 2L), tuple(0L, 1L, 0L));
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aListenerCanAppendToTheFullAppenderThatItHearsOf() {
        CompletableFuture<Appender> opened = new CompletableFuture<>();
        CompletableFuture<CompletableFuture<Long>> chained = new CompletableFuture<>();
        SiltContext context = SiltContext.defaults().withListener(new MetricsListener() {
            @Override
            public void onCommit(CommitReport commit) {
                if (!chained.isDone()) {
                    chained.complete(opened.join().append(new Event(4)));
                }
            }
        });
        try (Appender appender =
                DeltaTable.open(folder, context).appender().commitSize(1).open()) {
            opened.complete(appender);
            assertThat(appender.append(new Event(3)).join()).isEqualTo(2);
            assertThat(chained.join().join()).isEqualTo(3);
        }
    }

    @Test
    void checkpointsAndTheirFailuresAreReported() {
        storage.before(Verb.CREATE, ".checkpoint.parquet", 1, FaultyStorage.failWith(new IOException("timeout")));
        table.setProperties(Map.of("delta.checkpointInterval", "1"));
        table.append(List.of(new Event(3)));
        table.checkpoint();

        assertThat(failures)
                .extracting(UpkeepFailure::task, UpkeepFailure::version)
                .containsExactly(tuple(UpkeepFailure.Task.CHECKPOINT, 2L));
        assertThat(checkpoints).extracting(CheckpointReport::version).containsExactly(3L);
    }
}
