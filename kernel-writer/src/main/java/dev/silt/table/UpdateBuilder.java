package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.dml.FilteredChange;
import dev.silt.table.dml.Relations;
import dev.silt.table.operations.change.ChangeHistory;
import dev.silt.table.sql.Assignment;
import dev.silt.table.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SQL UPDATE: sets columns in all rows, or in those that meet a condition. Get one from {@link DeltaTable#update}.
 * Every expression sees the row's old values. {@link #run} says when it conflicts and what it throws.
 */
public final class UpdateBuilder extends ChangeBuilder<UpdateBuilder> {
    private final List<Assignment> assignments = new ArrayList<>();
    private final List<Expression> conditions = new ArrayList<>();

    UpdateBuilder(DeltaTable table) {
        super(table);
    }

    /**
     * Adds SQL assignments such as {@code price = price * ?, location.x = 0}. Each {@code ?} takes the next parameter.
     *
     * @throws InvalidCallException if the SQL cannot be parsed, or the parameters do not match its {@code ?}
     *     placeholders
     */
    public UpdateBuilder set(String text, @Nullable Object... parameters) {
        assignments.addAll(Sql.assignments(text, parameters));
        return this;
    }

    /** Adds an assignment to a column or a nested field. */
    public UpdateBuilder set(ColumnPath column, Expression value) {
        assignments.add(new Assignment(column, value));
        return this;
    }

    /**
     * Updates only the rows that meet a SQL condition, as {@link #where(Expression)} does. Each {@code ?} takes the
     * next parameter.
     *
     * @throws InvalidCallException if the SQL cannot be parsed, or the parameters do not match its {@code ?}
     *     placeholders
     */
    public UpdateBuilder where(String condition, @Nullable Object... parameters) {
        return where(Sql.expression(condition, parameters));
    }

    /**
     * Updates only the rows that meet a condition. The default is all rows, and several calls are combined with AND.
     */
    public UpdateBuilder where(Expression condition) {
        conditions.add(condition);
        return this;
    }

    @Override
    public ChangeResult run() {
        if (assignments.isEmpty()) {
            throw new InvalidCallException("An update needs a column to set, as in set(\"price = 0\").");
        }
        List<Assignment> plain = new ArrayList<>();
        for (Assignment assignment : assignments) {
            Expression value = assignment.value();
            plain.add(new Assignment(
                    alias == null ? assignment.column() : Relations.withoutAlias(assignment.column(), alias),
                    value == null ? null : withoutAlias(value)));
        }
        Expression condition = Expressions.and(conditions);
        return run(
                "update",
                ChangeHistory.update(condition),
                metadata -> FilteredChange.update(
                        plain,
                        asStored(withoutAlias(condition), metadata),
                        table.context().masking(),
                        metadata,
                        table.log().storage()));
    }
}
