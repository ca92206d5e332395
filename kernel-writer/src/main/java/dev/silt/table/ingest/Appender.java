package dev.silt.table.ingest;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.BackgroundUpkeep;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.SourceOffsets;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.metrics.AppenderState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.write.WriteSpec;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows from many threads, and commits them in the background once they reach a size or an age. Open one with
 * {@code DeltaTable.appender()}, and close it when done.
 *
 * <p>An {@code append} converts and checks its rows on the caller's thread, so a bad row throws there and affects no
 * other call. It then blocks while the appender is full. The rows of one call always go into the same commit, and its
 * future gives that commit's version once they are durable and visible. Callbacks on the future run on a thread that
 * all appenders share, so they must be quick.
 *
 * <p>Concurrent commits by other writers are retried automatically. A single call's future fails with a
 * {@link BadInputException} if its rows are refused at commit time, as after a schema change, and with a
 * {@link ConflictException} if its range of offsets does not start at the stored offset. The appender keeps running in
 * both cases.
 *
 * <p>While the store is down, the appender keeps its rows and retries for the time set with {@code retryFor}. After
 * that, or after a failure that waiting cannot fix, such as a replaced table, it stops. Every pending future then
 * fails, and every later {@code append}, {@link #flush} and {@link #close} throws an exception of the failure's type.
 */
public final class Appender implements AutoCloseable {
    private final TableLog log;
    private final AppenderSpec options;
    private final Intake intake;
    private final Backlog backlog;
    private final BackgroundUpkeep upkeep;
    private final BackgroundCommitter turns;
    private final AppenderGauges gauges;
    private final AtomicBoolean reportedClosed = new AtomicBoolean();

    Appender(TableLog log, AppenderSpec options) {
        TableState state = log.latest();
        Sink sink = options.keys().isEmpty() ? new AppendSink() : new UpsertSink(state.schema(), options);
        sink.checkTable(state);
        WriteSpec.of(state.metadata());
        this.log = log;
        this.options = options;
        try (Resources resources = log.resources().get()) {
            MemoryBudget budget = resources.budget();
            long bytes = Math.min(options.commitBytes(), budget.total() / 8 + 1);
            intake = new Intake(
                    log,
                    new CachingFitter(state.metadata(), sink, options.mergeSchema()),
                    options.masking(),
                    budget.total() / 2);
            backlog = new Backlog(log.clock(), options.maxDelay(), bytes, budget, state.version(), this::startTurn);
        }
        upkeep = new BackgroundUpkeep(log);
        GroupCommitter committer = new GroupCommitter(log, state.metadata().id(), sink, options.mergeSchema(), upkeep);
        turns = new BackgroundCommitter(log, backlog, committer, options.retryFor());
        gauges = new AppenderGauges(log.storage().location(), backlog);
        log.listeners().tell(listener -> listener.onAppenderOpened(gauges));
    }

    /** Queues one record or bean, as {@link #append(Iterable)} does. Passing many rows in one list is cheaper. */
    public CompletableFuture<Long> append(Object row) {
        return append(List.of(row));
    }

    /**
     * Queues records, beans, maps or batches for one commit, blocking while the appender is full. Records, beans and
     * maps are copied, so they may be modified once it returns.
     *
     * @return a future that completes with the version that has the rows
     * @throws BadInputException if the rows do not fit the table, or take more than half of the memory budget
     * @throws InvalidCallException if the appender is closed
     * @throws CancellationException if the thread is interrupted while it waits, in which case the rows were not queued
     * @throws SiltException if the appender has stopped, with the type of the failure that stopped it
     */
    public CompletableFuture<Long> append(Iterable<?> rows) {
        return addRows(rows, null);
    }

    /** As {@link #append(Iterable)}, for the rows of an input. It reads the whole input before it returns. */
    public CompletableFuture<Long> append(Input rows) {
        return add(rows, false, null);
    }

    /**
     * As {@link #append(Iterable)}, and stores the end of the range as the source's offset in the same commit. There
     * may be no rows.
     *
     * <p>If the stored offset is not the start of the range at commit time, nothing of this call is stored and its
     * future fails with a {@link ConflictException}. Resume reading the source from {@link #offset}.
     *
     * @throws InvalidCallException if the table sets {@code delta.setTransactionRetentionDuration}, which would let
     *     offsets expire
     */
    public CompletableFuture<Long> append(Iterable<?> rows, OffsetRange range) {
        return addRows(rows, range);
    }

    /** As {@link #append(Iterable, OffsetRange)}, for the rows of an input. */
    public CompletableFuture<Long> append(Input rows, OffsetRange range) {
        return add(rows, false, range);
    }

    /**
     * Returns the offset at which to resume reading a source: the end of its last range in the table's latest version,
     * or 0 if it has none.
     *
     * @throws InvalidCallException if the table sets {@code delta.setTransactionRetentionDuration}
     */
    public long offset(String source) {
        TableState state = log.latest();
        requireLastingOffsets(state.metadata());
        return state.appVersion(source).orElse(0);
    }

    /**
     * Starts a commit now, and waits through any retries until the future of every earlier call is complete. It does
     * not throw for a call whose own future fails.
     *
     * @throws CancellationException if the thread is interrupted while it waits. The rows may still be committed.
     * @throws IllegalStateException if it is called from a callback on one of this appender's futures
     * @throws SiltException if the appender has stopped, with the type of the failure that stopped it
     */
    public void flush() {
        requireOtherThread();
        backlog.flush();
    }

    /** Returns the current counters, for monitoring. */
    public AppenderCounters counters() {
        return backlog.counters();
    }

    /**
     * Whether the appender is running, retrying, stopped or closed. A stopped appender stays stopped after
     * {@link #close}.
     */
    public AppenderState state() {
        return backlog.state();
    }

    /** Why it is retrying or has stopped. It is empty in the other states. */
    public Optional<Throwable> failure() {
        return Optional.ofNullable(backlog.failure());
    }

    /**
     * Commits the remaining rows, through any retries, and waits for all background work, even if interrupted.
     *
     * @throws IllegalStateException if it is called from a callback on one of this appender's futures
     * @throws SiltException if the appender has stopped, with the type of the failure that stopped it
     */
    @Override
    public void close() {
        requireOtherThread();
        backlog.close();
        if (!reportedClosed.getAndSet(true)) {
            log.listeners().tell(listener -> listener.onAppenderClosed(gauges));
        }
        upkeep.close();
        backlog.requireNotStopped();
    }

    Intake intake() {
        return intake;
    }

    AppenderSpec options() {
        return options;
    }

    private CompletableFuture<Long> addRows(Iterable<?> rows, @Nullable OffsetRange range) {
        return add(new JavaRows(rows, Appenders.takesNewColumns(this)), rows instanceof Collection<?>, range);
    }

    private CompletableFuture<Long> add(Input rows, boolean repeatable, @Nullable OffsetRange range) {
        if (range != null) {
            requireLastingOffsets(intake.recent().metadata());
        }
        PendingRows call = intake.take(rows, repeatable, range);
        backlog.add(call, !turns.isInCallback());
        return call.durable();
    }

    private void startTurn() {
        turns.start();
    }

    private void requireLastingOffsets(TableMetadata metadata) {
        SourceOffsets.requireLasting(metadata, log.storage().location());
    }

    private void requireOtherThread() {
        if (turns.isInCallback()) {
            throw new IllegalStateException("A future's callback cannot flush or close the appender that runs it.");
        }
    }
}
