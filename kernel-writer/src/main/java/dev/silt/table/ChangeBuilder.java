package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.dml.MergeSpec;
import dev.silt.table.dml.Relations;
import dev.silt.table.dml.RowChange;
import dev.silt.table.masks.MaskedConditions;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.change.ChangeHistory;
import dev.silt.table.operations.change.ChangeOperation;
import dev.silt.table.sql.Assignment;
import java.util.List;
import java.util.Map;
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
public abstract sealed class ChangeBuilder<B extends ChangeBuilder<B>> extends CommitBuilder<B>
        permits MergeBuilder, UpdateBuilder, DeleteBuilder {
    final DeltaTable table;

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
     * Changes the rows and commits. All work is finished when it returns.
     *
     * @throws ConflictException if another writer changed the table in a way that the change cannot follow
     * @throws UnknownOutcomeException if the store's answer was lost; after any other exception the table is as it was
     */
    public abstract ChangeResult run();

    /** Runs an update or a delete. */
    final ChangeResult run(String name, ChangeHistory history, Function<TableMetadata, RowChange> binder) {
        return new ChangeResult(run(
                name, table, (transaction, resources) -> ChangeOperation.run(history, binder, transaction, resources)));
    }

    /** The condition for the values that the table stores, which in a hashed column are not those that the user knows. */
    final Expression asStored(Expression condition, TableMetadata metadata) {
        return new MaskedConditions(metadata)
                .withHashes(condition, table.context().masking());
    }

    final Expression withoutAlias(Expression expression) {
        return alias == null ? expression : Relations.withoutAlias(expression, alias);
    }

    /** The columns of {@code sequenceBy}. Others than the {@code earlier} are refused, since it is unclear which should count first. */
    static List<ColumnPath> onlySequence(List<ColumnPath> earlier, List<ColumnPath> columns) {
        if (columns.isEmpty()) {
            throw new InvalidCallException("sequenceBy needs at least one column.");
        }
        if (!earlier.isEmpty() && !earlier.equals(columns)) {
            throw new InvalidCallException("sequenceBy was called with " + MergeSpec.text(earlier) + " and again with "
                    + MergeSpec.text(columns) + ". Name all columns of the sequence in one call.");
        }
        return columns;
    }

    static List<Assignment> assignments(Map<ColumnPath, Expression> values) {
        return values.entrySet().stream()
                .map(entry -> new Assignment(entry.getKey(), entry.getValue()))
                .toList();
    }
}
