package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.dml.Relations;
import dev.silt.table.operations.change.ChangeCounts;
import dev.silt.table.operations.change.ChangeHistory;
import dev.silt.table.operations.change.ChangeOperation;
import dev.silt.table.operations.change.ChangeRequest;
import dev.silt.table.sql.Assignment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a merge, an update and a delete have in common. Each is one commit, or none if no row changes. If it fails, the
 * table is as it was.
 *
 * <p>One that loses a race reads what the winner changed and plans again, so it acts as if it had come second. It
 * conflicts only with a change of schema or partitioning that does more than add columns.
 *
 * @param <B> the builder itself
 */
public abstract sealed class ChangeBuilder<B extends ChangeBuilder<B>>
        permits MergeBuilder, UpdateBuilder, DeleteBuilder {
    final DeltaTable table;

    private final ChangeRequest request = new ChangeRequest();
    private BooleanSupplier cancelled = () -> false;

    @Nullable
    String alias;

    ChangeBuilder(DeltaTable table) {
        this.table = table;
    }

    /** The name by which expressions may qualify the table's columns. In a merge it is {@code t} unless set. */
    public B targetAlias(String name) {
        alias = name;
        return self();
    }

    /**
     * Makes the change safe to repeat: it is skipped if the application has committed this version or a later one.
     * Several calls work as in {@link WriteBuilder#transaction}.
     */
    public B transaction(String applicationId, long version) {
        request.transactions.add(applicationId, version);
        return self();
    }

    /**
     * Ends the change with a {@link CancellationException} once this or an earlier condition is true, as an interrupt
     * does. Any thread may ask it.
     */
    public B cancelWhen(BooleanSupplier condition) {
        BooleanSupplier earlier = cancelled;
        cancelled = () -> earlier.getAsBoolean() || condition.getAsBoolean();
        return self();
    }

    /** As {@link WriteBuilder#derivedFrom}. */
    public B derivedFrom(Snapshot version) {
        request.source = version.state();
        return self();
    }

    /** Changes the rows and commits. All work is finished when it returns. */
    public abstract ChangeResult run();

    abstract B self();

    final ChangeResult run(ChangeHistory history, Function<ChangeOperation, ChangeCounts> work) {
        return new ChangeResult(
                ChangeOperation.run(table.log(), table.context().resources(cancelled), request, history, work));
    }

    final Expression withoutAlias(Expression expression) {
        return alias == null ? expression : Relations.withoutAlias(expression, alias);
    }

    /** The column of {@code sequenceBy}. Only one orders the rows, so another than the {@code earlier} is refused. */
    static ColumnPath onlySequence(@Nullable ColumnPath earlier, ColumnPath column) {
        if (earlier != null && !earlier.equals(column)) {
            throw new InvalidCallException("sequenceBy was called with " + earlier + " and again with " + column
                    + ", but rows are sequenced by one column.");
        }
        return column;
    }

    static List<Assignment> assignments(Map<ColumnPath, Expression> values) {
        return values.entrySet().stream()
                .map(entry -> new Assignment(entry.getKey(), entry.getValue()))
                .toList();
    }
}
