package dev.silt.sql.plan;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.sql.operator.Keys;
import dev.silt.sql.operator.MappedRows;
import dev.silt.sql.operator.SortedRows;
import dev.silt.sql.parser.Query;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The first {@code limit} rows in an order. */
public final class Sort implements Step {
    private final Step input;
    private final List<Query.Ordering> order;
    private final List<Evaluator> keys;
    private final long limit;

    public Sort(Step input, List<Query.Ordering> order, long limit) {
        this.input = input;
        this.order = order;
        this.limit = limit;
        keys = order.stream()
                .map(key -> Steps.bindKey(key.value(), input.schema(), "order by"))
                .toList();
    }

    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        StructType kept = Steps.only(schema(), columns);
        StructType withKeys = kept;
        List<Evaluator> computed = new ArrayList<>();
        List<SortKey> sortKeys = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Query.Ordering key = order.get(i);
            DataType type = keys.get(i).type();
            ColumnPath path = ColumnPath.of("#key" + i);
            if (key.value() instanceof Column column
                    && column.path().names().size() == 1
                    && kept.indexOf(column.path().toString()) >= 0
                    && !Kind.of(type).isNested()) {
                path = column.path();
            } else {
                withKeys = withKeys.add(path.toString(), Keys.flatType(type));
                computed.add(keys.get(i));
            }
            sortKeys.add(new SortKey(path, key.descending(), key.nullsFirst()));
        }
        StructType sorted = withKeys;
        UnaryOperator<Batch> addKeys = batch -> new Batch(
                sorted,
                batch.size(),
                Stream.concat(
                                kept.fieldNames().stream().map(batch::column),
                                Evaluator.evaluateAll(computed, batch).stream().map(Keys::flat))
                        .toList());
        BatchSource keyed = new MappedRows(
                input.open(Steps.columnsOf(keys, columns), resources), sorted, addKeys, !computed.isEmpty(), resources);
        return new MappedRows(
                new SortedRows(keyed, sortKeys, limit, resources),
                kept,
                batch -> new Batch(kept, batch.size(), batch.columns().subList(0, kept.length())),
                false,
                resources);
    }

    @Override
    public String describe() {
        return (limit == Long.MAX_VALUE ? "Sort by " : "Top " + limit + " by ")
                + order.stream()
                        .map(key -> key.value() + (key.descending() ? " DESC" : ""))
                        .collect(Collectors.joining(", "));
    }

    @Override
    public List<Step> inputs() {
        return List.of(input);
    }
}
