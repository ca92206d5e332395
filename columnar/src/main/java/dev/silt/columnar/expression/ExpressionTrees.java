package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.ColumnPath;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the conjuncts and columns of an expression. */
@Internal
public final class ExpressionTrees {
    private ExpressionTrees() {}

    /** The conditions that this one joins with AND, or else itself. */
    public static List<Expression> conjuncts(Expression condition) {
        List<Expression> parts = new ArrayList<>();
        Expressions.flatten("and", condition, parts);
        return parts;
    }

    /** The columns that an expression names, spelled as it does. */
    public static Set<ColumnPath> columns(Expression expression) {
        Set<ColumnPath> columns = new LinkedHashSet<>();
        if (expression instanceof Column column) {
            columns.add(column.path());
        }
        for (Expression argument : expression.arguments()) {
            columns.addAll(columns(argument));
        }
        return columns;
    }

    /** The error for more than {@link Expression#MAX_DEPTH} levels. */
    public static SiltException tooDeep() {
        return new InvalidCallException("The expression has more than " + Expression.MAX_DEPTH
                + " levels inside one another. Split it or use fewer brackets.");
    }
}
