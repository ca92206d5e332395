package dev.silt.sql.plan;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.Types;
import dev.silt.sql.operator.MappedRows;
import dev.silt.sql.parser.Query;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Computes an expression for each output column. The columns may share a name only if this is the plan's last step. */
public final class Project implements Step {
    private final Step input;
    private final List<Query.Named> outputs;
    private final List<Evaluator> evaluators;
    private final StructType schema;

    public Project(Step input, List<Query.Named> outputs) {
        this.input = input;
        this.outputs = List.copyOf(outputs);
        StructType available = input.schema();
        evaluators = outputs.stream()
                .map(output -> Evaluator.bind(output.value(), available))
                .toList();
        schema = new StructType(IntStream.range(0, outputs.size())
                .mapToObj(i -> evaluators.get(i).asField(outputs.get(i).name()))
                .toList());
    }

    /** Returns a projection that passes all columns of a plan through. */
    public static Project of(Step plan) {
        return new Project(
                plan,
                plan.schema().fieldNames().stream()
                        .map(name -> new Query.Named(Expressions.column(name), name))
                        .toList());
    }

    /** Whether the value is a NULL literal without a cast, which takes whatever type its context needs. */
    public static boolean isUntyped(Expression value) {
        return value instanceof Literal literal && literal.value() == null;
    }

    public List<Query.Named> outputs() {
        return outputs;
    }

    /** The value of an output, cast unless it has that type already. */
    public Expression as(int output, DataType type) {
        Expression value = outputs.get(output).value();
        return Types.equal(evaluators.get(output).type(), type) && !isUntyped(value) ? value : value.cast(type);
    }

    /** Throws {@code UnsupportedFeatureException} if an output has a collation. */
    public void refuseCollation(int output) {
        evaluators.get(output).refuseCollation();
    }

    /** Whether a plan calls {@code uuid()}, so that reading it twice gives different rows. */
    public static boolean isRandom(Step plan) {
        return (plan instanceof Project project && project.evaluators.stream().anyMatch(Evaluator::isRandom))
                || plan.inputs().stream().anyMatch(Project::isRandom);
    }

    /** Returns a projection of the same input with other outputs. */
    public Project with(List<Query.Named> others) {
        return new Project(input, others);
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        List<Evaluator> wanted = new ArrayList<>();
        boolean costly = false;
        for (int i = 0; i < outputs.size(); i++) {
            if (columns.contains(outputs.get(i).name())) {
                wanted.add(evaluators.get(i));
                costly |= !(outputs.get(i).value() instanceof Column);
            }
        }
        StructType result = Steps.only(schema, columns);
        // Keep the row positions for errors, but forget which keys a file omitted. In SQL those are ordinary nulls, and
        // must not get the column's default.
        UnaryOperator<Batch> project = batch -> {
            Batch.Origin origin = batch.origin();
            return new Batch(result, batch.size(), Evaluator.evaluateAll(wanted, batch))
                    .withOrigin(origin == null ? null : new SparseOrigin(origin, Map.of()));
        };
        return new MappedRows(
                input.open(Steps.columnsOf(wanted, Set.of()), resources), result, project, costly, resources);
    }

    /**
     * Pushes down the conjuncts that read only pass-through columns. All conjuncts before such a one are pushed down
     * too, since they may guard it from an error, as in {@code x != 0 AND 1 / x > 2}.
     */
    @Override
    public Step where(Expression condition) {
        Map<String, Expression> values = new HashMap<>();
        outputs.forEach(output -> values.put(output.name(), output.value()));
        Function<ColumnPath, Expression> valueOf =
                path -> Objects.requireNonNull(values.get(path.names().get(0)));
        List<Expression> parts = ExpressionTrees.conjuncts(condition);
        int below = parts.size();
        while (below > 0
                && !ExpressionTrees.columns(parts.get(below - 1)).stream()
                        .map(valueOf)
                        .allMatch(Column.class::isInstance)) {
            below--;
        }
        Step result = this;
        if (below > 0) {
            Expression moved = Rewrite.columns(
                    Expressions.and(parts.subList(0, below)), path -> Rewrite.fields(valueOf.apply(path), path, 1));
            result = new Project(input.where(moved), outputs);
        }
        return below == parts.size() ? result : new Filter(result, Expressions.and(parts.subList(below, parts.size())));
    }

    @Override
    public String describe() {
        return "Select " + String.join(", ", schema.fieldNames());
    }

    @Override
    public List<Step> inputs() {
        return List.of(input);
    }

    /** Whether it only passes on its input's columns, and so is not worth a line in EXPLAIN. */
    boolean isIdentity() {
        return schema.fieldNames().equals(input.schema().fieldNames())
                && outputs.stream().allMatch(output -> output.value().equals(Expressions.column(output.name())));
    }
}
