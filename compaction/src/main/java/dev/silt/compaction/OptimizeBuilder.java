package dev.silt.compaction;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.Goal;
import dev.silt.compaction.rewrite.LayoutChoice;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableState;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.WriteSpec;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options of an operation that moves rows between files and changes none.
 *
 * <p>It never makes another writer's append fail. If another writer changes a file first, only the bin that holds the file
 * is given up. A long run commits about every half minute, and what was committed stays if it is stopped.
 */
public abstract class OptimizeBuilder<B extends OptimizeBuilder<B>> {
    private final DeltaTable table;
    private final List<Expression> filters = new ArrayList<>();
    private @Nullable Long targetFileSize;
    private @Nullable Duration timeLimit;
    private LayoutChoice layouts = (state, goal) -> new BinPacking(goal);
    private boolean purge;
    private boolean dryRun;
    private BooleanSupplier cancelled = () -> false;
    private Consumer<OptimizeProgress> listener = unused -> {};

    /** For {@link Compaction} and {@code ZOrder}. */
    protected OptimizeBuilder(DeltaTable table) {
        this.table = table;
    }

    /** Keeps to the partitions that meet a condition on partition columns. Each {@code ?} takes the next parameter. */
    public B where(String condition, @Nullable Object... parameters) {
        return where(Sql.expression(condition, parameters));
    }

    /** Keeps to the partitions that meet a condition. Several conditions must all hold. */
    public B where(Expression condition) {
        filters.add(condition);
        return self();
    }

    /** The size of the new files, in place of the table's {@code delta.targetFileSize}. */
    public B targetFileSize(long bytes) {
        if (bytes <= 0) {
            throw new InvalidCallException("The target file size must be positive, not " + bytes + ".");
        }
        targetFileSize = bytes;
        return self();
    }

    /** Works in smaller bins, and stops in time to commit the finished ones within the limit. */
    public B timeLimit(Duration limit) {
        timeLimit = limit;
        return self();
    }

    /** Rewrites every file that has deleted rows, not only those with 5% or more. */
    public B purge() {
        purge = true;
        return self();
    }

    /** Makes {@link #run} plan and change nothing. */
    public B dryRun() {
        dryRun = true;
        return self();
    }

    /** Called on the thread that runs the operation, as bins are finished. Each call adds a listener. */
    public B onProgress(Consumer<OptimizeProgress> newListener) {
        listener = listener.andThen(newListener);
        return self();
    }

    /** Ends the run with a {@link CancellationException} once this or an earlier condition is true, after committing the finished bins. */
    public B cancelWhen(BooleanSupplier condition) {
        BooleanSupplier earlier = cancelled;
        cancelled = () -> earlier.getAsBoolean() || condition.getAsBoolean();
        return self();
    }

    /** Plans, rewrites and commits. All work is finished when it returns. */
    public OptimizeResult run() {
        Clock clock = Internals.log(table).clock();
        // The last tenth is kept for the commit.
        Instant deadline = timeLimit == null
                ? Instant.MAX
                : clock.instant().plus(timeLimit.multipliedBy(9).dividedBy(10));
        BooleanSupplier timeIsUp = () -> timeLimit != null && !clock.instant().isBefore(deadline);
        Plan plan = plan();
        if (dryRun) {
            return new Tally().ofDryRun(plan);
        }
        try (Resources resources =
                Internals.resources(table.context(), () -> cancelled.getAsBoolean() || timeIsUp.getAsBoolean())) {
            return new PlanRunner(Internals.log(table), resources, timeIsUp, listener).run(plan);
        }
    }

    DeltaTable table() {
        return table;
    }

    boolean isDryRun() {
        return dryRun;
    }

    Plan planForCluster() {
        if (timeLimit != null) {
            throw new InvalidCallException(
                    "A run on a cluster takes no time limit. Keep it to some partitions instead.");
        }
        return plan();
    }

    private Plan plan() {
        TableState state = Internals.log(table).latest();
        state.checkWritable();
        WriteSpec spec = WriteSpec.of(state.metadata());
        spec = targetFileSize == null ? spec : spec.withTargetFileSize(targetFileSize);
        Expression filter = Expressions.and(filters);
        return Plan.of(
                state,
                layouts.layout(state, new Goal(spec, purge, timeLimit)),
                filter,
                Plan.filesWhere(state, filter, Internals.log(table).storage()));
    }

    void arrangeBy(LayoutChoice choice) {
        layouts = choice;
    }

    @SuppressWarnings("unchecked") // B is the subclass.
    private B self() {
        return (B) this;
    }
}
