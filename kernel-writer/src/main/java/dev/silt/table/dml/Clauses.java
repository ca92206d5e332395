package dev.silt.table.dml;

import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.table.dml.MergeSpec.Action;
import dev.silt.table.dml.MergeSpec.Clause;
import dev.silt.table.dml.MergeSpec.When;
import dev.silt.table.masks.AssignedValues;
import dev.silt.table.masks.RowMasks;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.sql.Assignment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The bound WHEN clauses of one kind in a merge. Each row gets the first clause whose condition holds. Thread-safe. */
final class Clauses {
    /** The choice for a row to which no clause applies. */
    static final int NONE = -1;

    private final Relations relations;
    private final List<Expression> conditions = new ArrayList<>();
    private final List<@Nullable RowMaker> makers = new ArrayList<>();
    private final BitSet settingAll = new BitSet();
    private final Evaluator chooser;

    Clauses(When when, MergeSpec spec, Relations relations, TableMetadata metadata) {
        this.relations = relations;
        Expression marker = spec.deleteWhen() == null ? null : condition(spec.deleteWhen(), Relations.Scope.SOURCE);
        List<Expression> guards = new ArrayList<>();
        if (when == When.MATCHED && !spec.sequence().isEmpty()) {
            guards.add(isLater(spec.sequence()));
        }
        if (marker != null && when == When.MATCHED) {
            add(guards, marker, null);
        } else if (marker != null && when == When.NOT_MATCHED) {
            guards.add(Expressions.not(marker.nullSafeEqualTo(true)));
        }
        for (Clause clause : spec.clauses()) {
            if (clause.when() == when) {
                settingAll.set(makers.size(), clause.action() == Action.SET_ALL);
                add(guards, condition(clause.condition(), MergeColumns.scope(when)), maker(clause, spec, metadata));
            }
        }
        List<Expression> cases = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            cases.addAll(List.of(conditions.get(i), Expressions.literal(i)));
        }
        cases.add(Expressions.literal(NONE));
        chooser = relations.bind(isEmpty() ? cases.get(0) : new Call("case", cases));
    }

    boolean isEmpty() {
        return conditions.isEmpty();
    }

    boolean isRandom() {
        return makers.stream().anyMatch(maker -> maker != null && maker.isRandom());
    }

    boolean deletes(int clause) {
        return makers.get(clause) == null;
    }

    boolean setsAll(int clause) {
        return clause != NONE && settingAll.get(clause);
    }

    boolean deletesUnconditionally() {
        return conditions.equals(List.of(Expressions.TRUE)) && deletes(0);
    }

    /** True for the rows to which some clause applies. */
    Expression anyCondition() {
        return Expressions.or(conditions);
    }

    /** The target's columns that the conditions read. */
    List<ColumnPath> conditionColumns() {
        return Relations.columnsOf(relations.target(), chooser.columns());
    }

    /** The target's columns that new rows are made from. */
    List<ColumnPath> valueColumns() {
        List<ColumnPath> columns = new ArrayList<>();
        for (RowMaker maker : makers) {
            columns.addAll(maker == null ? List.of() : maker.targetColumns());
        }
        return columns;
    }

    /** The clause that applies to each pair, or {@link #NONE}. */
    int[] choose(Pairs pairs) {
        return Parts.joined(pairs.inParts((part, from) -> {
            long[] values = ((LongVector) chooser.evaluate(part.joined(relations, chooser.columns()))).values();
            int[] choices = new int[part.size()];
            Arrays.setAll(choices, pair -> (int) values[pair]);
            return choices;
        }));
    }

    /** Computes the new rows of each clause, and passes them to {@code out} with the pairs that they came from. */
    void make(Pairs pairs, BiConsumer<Pairs, Batch> out) {
        int[] choices = choose(pairs);
        for (int i = 0; i < makers.size(); i++) {
            int clause = i;
            RowMaker maker = makers.get(clause);
            Pairs chosen = pairs.select(RowNumbers.where(choices.length, pair -> choices[pair] == clause));
            if (maker != null && chosen.size() > 0) {
                chosen.inParts((part, from) -> Map.entry(part, maker.make(part)))
                        .forEachRemaining(made -> out.accept(made.getKey(), made.getValue()));
            }
        }
    }

    /** Whether the source's row comes after the table's, by the first of these columns in which they differ. */
    private Expression isLater(List<ColumnPath> sequence) {
        Expression stored = Expressions.column(relations.inTarget(sequence.get(0)));
        Expression given = Expressions.column(relations.inSource(sequence.get(0)));
        Expression later = stored.isNull().or(given.greaterThan(stored));
        return sequence.size() == 1
                ? later
                : later.or(given.equalTo(stored).and(isLater(sequence.subList(1, sequence.size()))));
    }

    private void add(List<Expression> guards, Expression condition, @Nullable RowMaker maker) {
        conditions.add(guards.isEmpty() ? condition : Expressions.and(guards).and(condition));
        makers.add(maker);
    }

    private Expression condition(Expression condition, Relations.Scope scope) {
        Expression qualified = relations.qualify(condition, scope);
        Evaluator.bindCondition(qualified, relations.schema(scope));
        return qualified;
    }

    private @Nullable RowMaker maker(Clause clause, MergeSpec spec, TableMetadata metadata) {
        if (clause.action() == Action.DELETE) {
            return null;
        }
        List<Assignment> assignments = new ArrayList<>();
        for (Assignment assignment : ColumnValues.withDefaults(clause.assignments(), spec.targetAlias(), relations)) {
            assignments.add(new Assignment(
                    MergeColumns.target(spec, assignment),
                    relations.qualify(ColumnValues.value(assignment), MergeColumns.scope(clause.when()))));
        }
        boolean updates = clause.when() != When.NOT_MATCHED;
        ColumnValues columns = new ColumnValues(relations, updates);
        Map<String, Expression> values = clause.action() == Action.SET_ALL
                ? columns.copied(MergeColumns.copied(spec, relations), spec.castValues())
                : columns.assigned(assignments, spec.mergeSchema());
        if (clause.action() == Action.SET_ALL) {
            // An upsert of change events can override the copied value of some columns with an assignment.
            values.putAll(columns.assigned(assignments, spec.mergeSchema()));
        }
        RowMaker maker = new RowMaker(
                values,
                updates,
                relations,
                metadata,
                clause.action() == Action.SET_ALL
                        ? RowMasks.NONE
                        : AssignedValues.masks(spec.masking(), metadata, values));
        return !updates && clause.action() == Action.SET_ALL ? maker.withDefaultsForMissingKeys() : maker;
    }
}
