package dev.silt.compaction;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.Goal;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.LayoutChoice;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.PlanRounds;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.FileList;
import dev.silt.table.log.TableState;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.WriteSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The options of an operation that moves rows between files and changes none.
 *
 * <p>It never makes another writer's append fail. If another writer changes a file first, only the bin that holds the file
 * is given up. A long run commits about every half minute, and what was committed stays if it is stopped.
 * When it is cancelled, it first commits the bins that are finished.
 */
public abstract class OptimizeBuilder<B extends OptimizeBuilder<B>> extends OperationBuilder<B> {
    private final DeltaTable table;
    private final List<Expression> filters = new ArrayList<>();
    private @Nullable Long targetFileSize;

    private LayoutChoice layouts = (state, goal) -> new BinPacking(goal);
    private boolean purge;
    private boolean dryRun;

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
        return builder();
    }

    /** The size of the new files, in place of the table's {@code delta.targetFileSize}. */
    public B targetFileSize(long bytes) {
        if (bytes <= 0) {
            throw new InvalidCallException("The target file size must be positive, not " + bytes + ".");
        }
        targetFileSize = bytes;
        return builder();
    }

    /** Rewrites every file that has deleted rows, not only those with 5% or more. */
    public B purge() {
        purge = true;
        return builder();
    }

    /** Makes {@link #run} plan and change nothing. */
    public B dryRun() {
        dryRun = true;
        return builder();
    }

    /** Plans, rewrites and commits. All work is finished when it returns. */
    public OptimizeResult run() {
        Control committing = Internals.start(this, "optimization", table);
        Duration timeLimit = committing.timeLimit();
        // The last tenth is kept for the commit.
        Control rewriting = timeLimit == null
                ? committing
                : committing.timeLimit(timeLimit.dividedBy(10).multipliedBy(9));
        TableState state = latest();
        Layout layout = layout(state, timeLimit);
        try (Resources resources = Internals.resources(table.context(), rewriting::isStopped);
                // A run that is out of time still plans, and says what is left.
                Resources planning = Internals.resources(table.context(), () -> false);
                PlanRounds rounds =
                        new PlanRounds(state, layout, Expressions.and(filters), partitions(state), planning)) {
            return dryRun
                    ? new Tally().ofDryRun(rounds, state.version())
                    : new PlanRunner(Internals.log(table), resources, rewriting, committing).run(rounds.next(), rounds);
        }
    }

    DeltaTable table() {
        return table;
    }

    boolean isDryRun() {
        return dryRun;
    }

    Plan planForCluster() {
        if (Internals.start(this, "optimization", table).timeLimit() != null) {
            throw new InvalidCallException(
                    "A run on a cluster takes no time limit. Keep it to some partitions instead.");
        }
        TableState state = latest();
        Layout layout = layout(state, null);
        try (FileList files = Plan.select(state, layout, partitions(state))) {
            return Plan.of(state, layout, Expressions.and(filters), files);
        }
    }

    private TableState latest() {
        CommitStores.requireAllowed(Internals.log(table).storage(), CommitStore.Maintenance.OPTIMIZE);
        TableState state = Internals.log(table).latest();
        state.checkWritable();
        return state;
    }

    private Layout layout(TableState state, @Nullable Duration timeLimit) {
        WriteSpec spec = WriteSpec.of(state.metadata());
        spec = targetFileSize == null ? spec : spec.withTargetFileSize(targetFileSize);
        return layouts.layout(state, new Goal(spec, purge, timeLimit));
    }

    private @Nullable Predicate<Map<String, @Nullable String>> partitions(TableState state) {
        return Plan.partitionsWhere(
                state, Expressions.and(filters), Internals.log(table).storage());
    }

    void arrangeBy(LayoutChoice choice) {
        layouts = choice;
    }

    @SuppressWarnings("unchecked") // B is the subclass.
    private B builder() {
        return (B) this;
    }
}
