package dev.silt.compaction;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.LayoutChoice;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.PlanRounds;
import dev.silt.compaction.rewrite.RewriteSettings;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.UnknownOutcomeException;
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
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The options shared by compaction and Z-order, which move rows between files without changing any row.
 *
 * <p>The files are rewritten in bins: groups of files from one partition. Commits have {@code dataChange=false} and
 * never make another writer's append fail. If another writer removes a file or deletes rows from it first, only that
 * file's bin is dropped, and {@link OptimizeResult#binsLost} counts it.
 *
 * <p>A long run commits about every half minute, and those commits stay if it is stopped. When it is cancelled, it
 * first commits the bins that are finished.
 */
public abstract class OptimizeBuilder<B extends OptimizeBuilder<B>> extends OperationBuilder<B> {
    private final DeltaTable table;
    private final List<Expression> filters = new ArrayList<>();
    private @Nullable Long targetFileSize;

    private LayoutChoice layouts = (state, goal) -> new BinPacking(goal);
    private boolean purge;
    private boolean dryRun;

    /** Creates a builder for a table. Only {@link Compaction} and {@code ZOrder} are meant to extend this class. */
    protected OptimizeBuilder(DeltaTable table) {
        this.table = table;
    }

    /**
     * Limits the run to the partitions that meet a SQL condition on partition columns. Each {@code ?} takes the next
     * parameter. The default is the whole table.
     */
    public B where(String condition, @Nullable Object... parameters) {
        return where(Sql.expression(condition, parameters));
    }

    /** Limits the run to the partitions that meet a condition. If called several times, all conditions must hold. */
    public B where(Expression condition) {
        filters.add(condition);
        return builder();
    }

    /**
     * Sets the size of the new files. The default is the table's {@code delta.targetFileSize}.
     *
     * @throws InvalidCallException if the size is not positive
     */
    public B targetFileSize(long bytes) {
        if (bytes <= 0) {
            throw new InvalidCallException("The target file size must be positive, not " + bytes + ".");
        }
        targetFileSize = bytes;
        return builder();
    }

    /** Rewrites every file that has a deletion vector. By default, at least 5% of a file's rows must be deleted. */
    public B purge() {
        purge = true;
        return builder();
    }

    /** Makes {@link #run} only plan, and report the files that it would replace. Nothing is written. */
    public B dryRun() {
        dryRun = true;
        return builder();
    }

    /**
     * Plans on the latest version, rewrites the bins and commits them. If the time limit ends the work early, it
     * commits the finished bins and returns a result whose {@link OptimizeResult#finished} is false. Commits that were
     * made before a failure stay.
     *
     * @throws InvalidCallException if a condition uses a column that is not a partition column, or the table's catalog
     *     does not allow compaction
     * @throws ConflictException if the table is dropped or replaced meanwhile
     * @throws UnsupportedFeatureException if Silt cannot write the table
     * @throws StorageException if the store fails
     * @throws UnknownOutcomeException if the store's reply to a commit was lost
     * @throws CancellationException if it is cancelled
     */
    public OptimizeResult run() {
        Control committing = Internals.start(this, "optimization", table);
        Duration timeLimit = committing.timeLimit();
        // Rewriting stops at 90% of the time limit, to leave time for the commit.
        Control rewriting = timeLimit == null
                ? committing
                : committing.timeLimit(timeLimit.dividedBy(10).multipliedBy(9));
        TableState state = latest();
        Layout layout = layout(state, timeLimit);
        try (Resources resources = Internals.resources(table.context(), rewriting::isStopped);
                // Planning ignores the time limit, so that a run that is out of time can report whether work is left.
                Resources planning = Internals.resources(table.context(), () -> false);
                PlanRounds rounds =
                        new PlanRounds(state, layout, Expressions.and(filters), partitions(state), planning)) {
            return dryRun
                    ? new OptimizeTotals().ofDryRun(rounds, state.version())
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
        return layouts.layout(state, new RewriteSettings(spec, purge, timeLimit));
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
