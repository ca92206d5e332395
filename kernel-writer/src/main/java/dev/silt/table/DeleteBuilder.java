package dev.silt.table;

import dev.silt.columnar.expression.Expression;
import dev.silt.table.dml.FilteredChange;
import dev.silt.table.operations.change.ChangeHistory;

/**
 * Deletes the rows that meet a condition. Get one from {@link DeltaTable#deleteWhere(String, Object...)}. A file is
 * removed without being read if the log shows that all of its rows match.
 */
public final class DeleteBuilder extends ChangeBuilder<DeleteBuilder> {
    private final Expression condition;

    DeleteBuilder(DeltaTable table, Expression condition) {
        super(table);
        this.condition = condition;
    }

    @Override
    public ChangeResult run() {
        Expression where = withoutAlias(condition);
        return run(
                "delete",
                ChangeHistory.delete(condition),
                metadata -> FilteredChange.delete(
                        asStored(where, metadata), metadata, table.log().storage()));
    }
}
