package dev.silt.sql.plan;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.operator.Aggregate;
import dev.silt.sql.operator.Count;
import dev.silt.sql.operator.GroupedRows;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** GROUP BY: one row for each distinct combination of the keys, with the keys and then the aggregates. */
final class Group implements Step {
    private final Step input;
    private final Map<String, Expression> keys;
    private final Map<String, AggregateCall> calls;
    private final List<Evaluator> boundKeys = new ArrayList<>();
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final StructType schema;

    /**
     * Both maps are keyed by the output column's name. No call may be DISTINCT, since {@link Grouping} rewrites those.
     */
    Group(Step input, Map<String, Expression> keys, Map<String, AggregateCall> calls) {
        this.input = input;
        this.keys = keys;
        this.calls = calls;
        StructType available = input.schema();
        List<StructField> fields = new ArrayList<>();
        keys.forEach((name, key) -> {
            Evaluator bound = Steps.bindKey(key, available, "group by");
            boundKeys.add(bound);
            fields.add(new StructField(name, bound.type(), true));
        });
        calls.forEach((name, call) -> {
            aggregates.add(new Aggregate(
                    call.arguments().stream()
                            .map(argument -> Evaluator.bind(argument, available))
                            .toList(),
                    call.accumulator()));
            fields.add(new StructField(name, call.accumulator().get().type(), true));
        });
        schema = new StructType(fields);
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        if (input instanceof TableRows table
                && keys.isEmpty()
                && calls.values().stream().allMatch(Group::countsRows)) {
            Vector count = Vector.repeat(LongType.LONG, table.count(resources), 1);
            return BatchSource.of(schema, List.of(new Batch(schema, 1, Collections.nCopies(calls.size(), count))));
        }
        List<Evaluator> used = new ArrayList<>(boundKeys);
        aggregates.forEach(aggregate -> used.addAll(aggregate.arguments()));
        return new GroupedRows(
                input.open(Steps.columnsOf(used, Set.of()), resources), boundKeys, aggregates, schema, resources);
    }

    @Override
    public String describe() {
        return (calls.isEmpty() ? "Distinct" : "Aggregate " + String.join(", ", calls.keySet()))
                + (keys.isEmpty() ? "" : (calls.isEmpty() ? " " : " by ") + String.join(", ", keys.keySet()));
    }

    @Override
    public List<Step> inputs() {
        return List.of(input);
    }

    private static boolean countsRows(AggregateCall call) {
        return call.arguments().equals(List.of(Expressions.TRUE))
                && call.accumulator().get() instanceof Count;
    }
}
