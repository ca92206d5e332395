package dev.silt.table.dml;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.masks.Masking;
import dev.silt.table.sql.Assignment;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A MERGE as the caller specified it, before it is bound to any schema.
 *
 * @param keys columns that must be equal on both sides, in addition to {@code on}
 * @param sequence the columns by which the latest row of a key wins, if any
 * @param deleteWhen the condition that makes a source row a delete, if any
 * @param castValues whether update-all and insert-all cast as SQL does
 * @param missingKeysAreNull whether update-all stores null for a key that only some source rows leave out
 */
public record MergeSpec(
        String targetAlias,
        String sourceAlias,
        List<ColumnPath> keys,
        Expression on,
        List<Clause> clauses,
        List<ColumnPath> sequence,
        @Nullable Expression deleteWhen,
        boolean mergeSchema,
        boolean ignoreExtraColumns,
        boolean castValues,
        boolean missingKeysAreNull,
        Masking masking) {

    /** Which rows a clause is for. */
    public enum When {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    /** What a clause does. In a WHEN NOT MATCHED clause, {@code SET} and {@code SET_ALL} insert. */
    public enum Action {
        SET_ALL,
        SET,
        DELETE
    }

    /** One WHEN clause. */
    public record Clause(When when, Expression condition, Action action, List<Assignment> assignments) {}

    /** The columns of a sequence, as the history and messages name them. */
    public static String text(List<ColumnPath> sequence) {
        return sequence.stream().map(ColumnPath::toString).collect(Collectors.joining(", "));
    }

    public boolean onlyInserts() {
        return deleteWhen == null && clauses.stream().allMatch(clause -> clause.when == When.NOT_MATCHED);
    }

    /** Whether the merge needs an {@link MissingKeyCheck}. */
    boolean refusesErasure() {
        return !missingKeysAreNull
                && clauses.stream().anyMatch(clause -> clause.when == When.MATCHED && clause.action == Action.SET_ALL);
    }

    /** The whole ON condition. */
    public Expression condition() {
        Relations names = relations(new StructType(), new StructType());
        List<Expression> parts = new ArrayList<>();
        for (ColumnPath key : keys) {
            parts.add(Expressions.column(names.inTarget(key)).equalTo(Expressions.column(names.inSource(key))));
        }
        if (!on.equals(Expressions.TRUE)) {
            parts.add(on);
        }
        return Expressions.and(parts);
    }

    /** This merge for a source without rows, whose columns may be unknown. */
    MergeSpec withoutSource() {
        List<Clause> left = clauses.stream()
                .filter(clause -> clause.when == When.NOT_MATCHED_BY_SOURCE)
                .toList();
        return new MergeSpec(
                targetAlias,
                sourceAlias,
                List.of(),
                Expressions.FALSE,
                left,
                List.of(),
                null,
                false,
                true,
                false,
                true,
                masking);
    }

    Relations relations(StructType target, StructType source) {
        return new Relations(targetAlias, target, sourceAlias, source);
    }
}
