package dev.silt.table;

import dev.silt.columnar.BadInputException;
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
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.operations.change.ChangeHistory;
import dev.silt.table.operations.change.ChangeOperation;
import dev.silt.table.sql.Assignment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The common part of a merge, an update and a delete. Each makes one commit, or none if nothing changes.
 *
 * <p>If another writer commits first, the operation is planned again on the new version and keeps the work that still
 * holds, up to 1,000 times. The result is the same as if it had started after that writer, so concurrent appends,
 * deletes and compactions do not fail it.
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

    /**
     * Sets the alias with which expressions may qualify the table's columns. The default is {@code t} in a merge, and
     * none in an update or a delete.
     */
    public B targetAlias(String name) {
        alias = name;
        return self();
    }

    /**
     * Changes the rows and commits. No work continues in the background after it returns.
     *
     * @throws TableNotFoundException if the table does not exist
     * @throws InvalidCallException if the builder is incomplete, an expression does not suit the table's columns, or
     *     the operation could update or delete rows and the table has {@code delta.appendOnly}
     * @throws BadInputException if a new value cannot be computed or violates the table's schema or constraints, or if
     *     several source rows of a merge would change the same row
     * @throws ConflictException if a concurrent commit replaced the table, added a constraint, changed the schema or
     *     partitioning other than by adding nullable columns, or broke a condition from {@link #derivedFrom(Scan)
     *     derivedFrom} or {@link #offsets}
     * @throws CancellationException if the operation was cancelled, interrupted or reached its time limit
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public abstract ChangeResult run();

    /** Runs an update or a delete. */
    final ChangeResult run(String name, ChangeHistory history, Function<TableMetadata, RowChange> binder) {
        return new ChangeResult(run(
                name, table, (transaction, resources) -> ChangeOperation.run(history, binder, transaction, resources)));
    }

    /** Rewrites a condition so that values which it compares with a hash-masked column are hashed too. */
    final Expression asStored(Expression condition, TableMetadata metadata) {
        return new MaskedConditions(metadata)
                .withHashes(condition, table.context().masking());
    }

    final Expression withoutAlias(Expression expression) {
        return alias == null ? expression : Relations.withoutAlias(expression, alias);
    }

    /**
     * Checks the columns of a {@code sequenceBy} call. A second call with other columns is refused, because it would be
     * unclear which columns to compare first.
     */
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
