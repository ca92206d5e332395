package dev.silt.sql.plan;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ListVector;
import dev.silt.sql.operator.ExplodedRows;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Set;

/** Repeats each input row for every element of an array or entry of a map, which it adds as a column. */
public final class Explode implements Step {
    private final Step input;
    private final String column;
    private final Expression value;
    private final Evaluator list;
    private final boolean outer;

    /** If {@code outer} is set, a row without elements is kept, with null in the new column. */
    public Explode(Step input, String column, Expression value, boolean outer) {
        this.input = input;
        this.column = column;
        this.value = value;
        this.outer = outer;
        list = Evaluator.bind(value, input.schema());
        if (!(list.type() instanceof ArrayType || isMap())) {
            throw new InvalidCallException("explode takes an ARRAY or a MAP, but " + value + " is "
                    + TypeNames.withArticle(list.type()) + ".");
        }
    }

    /** Whether the new column is a struct of {@code key} and {@code value}. */
    public boolean isMap() {
        return list.type() instanceof MapType;
    }

    @Override
    public StructType schema() {
        return input.schema().add(column, ListVector.elementType(list.type()));
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        return new ExplodedRows(
                input.open(Steps.columnsOf(List.of(list), columns), resources),
                Steps.only(input.schema(), columns),
                schema().get(column),
                list,
                outer);
    }

    @Override
    public String describe() {
        return "Explode " + value;
    }

    @Override
    public List<Step> inputs() {
        return List.of(input);
    }
}
