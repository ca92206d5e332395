package dev.silt.table.ingest;

import dev.silt.columnar.BadInputException;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows from many threads, and commits them in the background by size or age.
 *
 * <p>A call converts and checks its rows on the caller's thread, so a bad row throws there and fails nothing else. It
 * then waits while the appender is full. The rows of one call go into one commit. Its future gives that commit's version
 * once the rows are durable and visible; what is chained to it runs on a thread that appenders share, and must be quick.
 *
 * <p>While the store is down the appender keeps its rows and tries again, for a limited time. When that is up, or the
 * table or the store fails in a way that waiting cannot mend, it stops: every open future fails, and so does every later
 * call, {@link #flush} and {@link #close} among them, with an exception of the failure's type. Only a {@link
 * BadInputException} or a range of offsets that does not continue its source fails a call's own future and no other.
 */
public final class Appender implements AutoCloseable {
    private final TableLog log;
    private final AppenderSpec options;
    private final Intake intake;
    private final Backlog backlog;
    private final BackgroundUpkeep upkeep;
    private final CommitTurns turns;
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
                    new Fitting(state.metadata(), sink, options.mergeSchema()),
                    options.masking(),
                    budget.total() / 2);
            backlog = new Backlog(log.clock(), options.maxDelay(), bytes, budget, state.version(), this::startTurn);
        }
        upkeep = new BackgroundUpkeep(log);
        GroupCommitter committer = new GroupCommitter(log, state.metadata().id(), sink, options.mergeSchema(), upkeep);
        turns = new CommitTurns(log, backlog, committer, options.retryFor());
        gauges = new AppenderGauges(log.storage().location(), backlog);
        log.listeners().tell(listener -> listener.onAppenderOpened(gauges));
    }

    /** Takes one record or bean. A list of them is cheaper. */
    public CompletableFuture<Long> append(Object row) {
        return append(List.of(row));
    }

    /** Takes records, maps or batches. Records and maps may be changed once it returns. */
    public CompletableFuture<Long> append(Iterable<?> rows) {
        return addRows(rows, null);
    }

    /** Takes the rows of an input, all of which it reads before it returns. */
    public CompletableFuture<Long> append(Input rows) {
        return add(rows, false, null);
    }

    /**
     * Stores the end of the range in the same commit as the rows, of which there may be none. If the table then does not
     * have the source at the start of the range, nothing of this call is stored and its future fails with a {@link
     * ConflictException}: go on reading from {@link #offset}.
     */
    public CompletableFuture<Long> append(Iterable<?> rows, OffsetRange range) {
        return addRows(rows, range);
    }

    /** As {@link #append(Iterable, OffsetRange)}, for the rows of an input. */
    public CompletableFuture<Long> append(Input rows, OffsetRange range) {
        return add(rows, false, range);
    }

    /** Where to go on reading a source, by the table's latest version: the end of its last stored range, or else 0. */
    public long offset(String source) {
        TableState state = log.latest();
        requireLastingOffsets(state.metadata());
        return state.appVersion(source).orElse(0);
    }

    /** Commits now, and waits until the future of every earlier call is complete, through any retries. Throws if the appender has stopped. */
    public void flush() {
        requireOtherThread();
        backlog.flush();
    }

    /** The figures at this moment, for monitoring. Any thread may ask. */
    public AppenderCounters counters() {
        return backlog.counters();
    }

    /** Whether it is running, retrying, stopped or closed, as for a health check. One that has stopped stays so when closed. */
    public AppenderState state() {
        return backlog.state();
    }

    /** Why it is retrying or has stopped. It is empty in the other states. */
    public Optional<Throwable> failure() {
        return Optional.ofNullable(backlog.failure());
    }

    /**
     * Commits what is left, through any retries, and finishes all background work, also if interrupted. Throws if the
     * appender has stopped.
     */
    @Override
    public void close() {
        requireOtherThread();
        backlog.close();
        if (!reportedClosed.getAndSet(true)) {
            log.listeners().tell(listener -> listener.onAppenderClosed(gauges));
        }
        upkeep.close();
        backlog.checkSound();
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
