package dev.silt.sql.plan;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.sql.operator.MappedRows;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Set;

/** The rows that meet a condition. */
final class Filter implements Step {
    private final Step input;
    private final Expression condition;
    private final Evaluator evaluator;

    Filter(Step input, Expression condition) {
        this.input = input;
        this.condition = condition;
        evaluator = Evaluator.bindCondition(condition, input.schema());
    }

    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        BatchSource rows = input.open(Steps.columnsOf(List.of(evaluator), columns), resources);
        return new MappedRows(rows, rows.schema(), this::matching, true, resources);
    }

    @Override
    public String describe() {
        return "Filter " + condition;
    }

    @Override
    public List<Step> inputs() {
        return List.of(input);
    }

    private Batch matching(Batch batch) {
        int[] rows = evaluator.matches(batch);
        return rows.length == batch.size() ? batch : Gather.rows(batch, rows, 0, rows.length);
    }
}
