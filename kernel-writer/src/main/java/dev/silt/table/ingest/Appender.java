package dev.silt.table.ingest;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.BackgroundUpkeep;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.SourceOffsets;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.write.WriteSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows from many threads, and commits them in the background by size or age.
 *
 * <p>A call converts and checks its rows on the caller's thread, so a bad row throws there and fails nothing else. It
 * then waits while the appender is full. The rows of one call go into one commit. Its future gives that commit's version
 * once the rows are durable and visible; what is chained to it runs on the appender's thread, and must be quick.
 *
 * <p>A failure of the table or its store stops the appender: every open future fails, and so does every later call,
 * {@link #flush} and {@link #close} among them, with an exception of the failure's type. Only a {@link BadInputException}
 * or a range of offsets that does not continue its source fails a call's own future and no other.
 */
public final class Appender implements AutoCloseable {
    private final TableLog log;

    private final Sink sink;
    private final Backlog backlog;
    private final BackgroundUpkeep upkeep;
    private final GroupCommitter committer;
    private final Thread thread = new Thread(this::run, "silt-appender");
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private volatile Fitting fitting;

    Appender(TableLog log, Sink sink, Duration maxDelay, long commitBytes) {
        TableState state = log.latest();
        sink.checkTable(state);
        WriteSpec.of(state.metadata());
        this.log = log;

        this.sink = sink;
        fitting = new Fitting(state.metadata(), sink);
        try (Resources resources = log.resources().get()) {
            long bytes = Math.min(commitBytes, resources.budget().total() / 8 + 1);
            backlog = new Backlog(log.clock(), maxDelay, bytes, resources.budget(), state.version());
        }
        upkeep = new BackgroundUpkeep(log);
        committer = new GroupCommitter(log, state.metadata().id(), sink, upkeep);
        thread.setDaemon(true);
        thread.start();
    }

    /** Takes one record or bean. A list of them is cheaper. */
    public CompletableFuture<Long> append(Object row) {
        return append(List.of(row));
    }

    /** Takes records, maps or batches. Records and maps may be changed once it returns. */
    public CompletableFuture<Long> append(Iterable<?> rows) {
        return add(new JavaRows(rows, false), null);
    }

    /** Takes the rows of an input, all of which it reads before it returns. */
    public CompletableFuture<Long> append(Input rows) {
        return add(rows, null);
    }

    /**
     * Stores the end of the range in the same commit as the rows, of which there may be none. If the table then does not
     * have the source at the start of the range, nothing of this call is stored and its future fails with a {@link
     * ConflictException}: go on reading from {@link #offset}.
     */
    public CompletableFuture<Long> append(Iterable<?> rows, OffsetRange range) {
        return add(new JavaRows(rows, false), range);
    }

    /** As {@link #append(Iterable, OffsetRange)}, for the rows of an input. */
    public CompletableFuture<Long> append(Input rows, OffsetRange range) {
        return add(rows, range);
    }

    /** Where to go on reading a source, by the table's latest version: the end of its last stored range, or else 0. */
    public long offset(String source) {
        TableState state = log.latest();
        requireLastingOffsets(state.metadata());
        return state.appVersion(source).orElse(0);
    }

    /** Commits now, and waits until the future of every earlier call is complete. Throws if the appender has stopped. */
    public void flush() {
        requireOtherThread();
        backlog.flush();
    }

    /** The figures at this moment, for monitoring. Any thread may ask. */
    public AppenderCounters counters() {
        return backlog.counters();
    }

    /** Commits what is left and finishes all background work, also if interrupted. Throws if the appender has stopped. */
    @Override
    public void close() {
        requireOtherThread();
        backlog.close();
        ended.join();
        backlog.checkSound();
    }

    /** Converts and checks rows as {@link #append} would, without taking them. */
    List<Batch> check(Input rows) {
        return fit(rows, null).batches();
    }

    private PendingRows fit(Input rows, @Nullable OffsetRange range) {
        TableMetadata metadata =
                Objects.requireNonNullElseGet(log.recent(), log::latest).metadata();
        if (range != null) {
            requireLastingOffsets(metadata);
        }
        Fitting current = fitting;
        if (!current.metadata().equals(metadata)) {
            current = new Fitting(metadata, sink);
            fitting = current;
        }
        try (Resources resources = log.resources().get()) {
            return PendingRows.of(rows, range, current, resources);
        }
    }

    private CompletableFuture<Long> add(Input rows, @Nullable OffsetRange range) {
        PendingRows call = fit(rows, range);
        backlog.add(call, Thread.currentThread() != thread);
        return call.durable();
    }

    private void run() {
        Set<PendingRows> open = Collections.newSetFromMap(new IdentityHashMap<>());
        try (upkeep) {
            try {
                while (commitNext(open)) {
                    // A callback may have left an interrupt behind.
                    Thread.interrupted();
                }
            } catch (InterruptedException | RuntimeException | Error failure) {
                stop(failure, open);
            }
        } finally {
            ended.complete(null);
        }
    }

    private boolean commitNext(Set<PendingRows> open) throws InterruptedException {
        List<PendingRows> due = backlog.take();
        if (due.isEmpty()) {
            return false;
        }
        open.addAll(due);
        committer.commit(due, outcomes -> {
            outcomes.forEach(outcome -> open.remove(outcome.call()));
            settle(outcomes);
        });
        return true;
    }

    private void stop(Throwable failure, Set<PendingRows> open) {
        RuntimeException stopped = Backlog.stopped(failure);
        Throwable ofOpen = failure instanceof UnknownOutcomeException ? failure : stopped;
        List<Outcome> outcomes = new ArrayList<>();
        open.forEach(call -> outcomes.add(Outcome.failed(call, ofOpen)));
        backlog.fail(failure).forEach(call -> outcomes.add(Outcome.failed(call, stopped)));
        settle(outcomes);
    }

    private void settle(List<Outcome> outcomes) {
        backlog.settle(outcomes);
        outcomes.forEach(Outcome::announce);
    }

    private void requireLastingOffsets(TableMetadata metadata) {
        SourceOffsets.requireLasting(metadata, log.storage().location());
    }

    private void requireOtherThread() {
        if (Thread.currentThread() == thread) {
            throw new IllegalStateException("A future's callback cannot flush or close the appender that runs it.");
        }
    }
}
