package dev.silt.sql.plan;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.operator.Keys;
import dev.silt.sql.operator.MappedRows;
import dev.silt.sql.parser.Query;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The input with one more column, which holds {@code row_number() OVER (PARTITION BY ... ORDER BY ...)}. */
public final class RowNumbers implements Step {
    private final Step sorted;
    private final String column;
    private final List<Expression> partition;
    private final List<Evaluator> keys;

    public RowNumbers(Step input, String column, List<Expression> partition, List<Query.Ordering> order) {
        this.column = column;
        this.partition = partition;
        keys = partition.stream()
                .map(key -> Steps.bindKey(key, input.schema(), "partition by"))
                .toList();
        Stream<Query.Ordering> byPartition = partition.stream().map(key -> new Query.Ordering(key, false, true));
        sorted = new Sort(input, Stream.concat(byPartition, order.stream()).toList(), Long.MAX_VALUE);
    }

    @Override
    public StructType schema() {
        return sorted.schema().add(column, IntegerType.INTEGER, false);
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        BatchSource rows = sorted.open(Steps.columnsOf(keys, columns), resources);
        Counter counter = new Counter(rows.schema().add(column, IntegerType.INTEGER, false));
        return new MappedRows(rows, counter.schema, counter::number, false, resources);
    }

    @Override
    public String describe() {
        return partition.isEmpty()
                ? "Number the rows"
                : partition.stream()
                        .map(Expression::toString)
                        .collect(Collectors.joining(", ", "Number the rows of each ", ""));
    }

    @Override
    public List<Step> inputs() {
        return List.of(sorted);
    }

    /** Counts sorted rows, and starts again where the partition changes. */
    private final class Counter {
        final StructType schema;
        private List<Vector> lastKeys = List.of();
        private int count;

        Counter(StructType schema) {
            this.schema = schema;
        }

        Batch number(Batch batch) {
            List<Vector> values =
                    keys.stream().map(key -> Keys.flat(key.evaluate(batch))).toList();
            long[] numbers = new long[batch.size()];
            for (int row = 0; row < numbers.length; row++) {
                boolean same = row > 0 ? equal(values, row - 1, values, row) : equal(lastKeys, 0, values, 0);
                count = same ? Math.incrementExact(count) : 1;
                numbers[row] = count;
            }
            int[] last = {numbers.length - 1};
            lastKeys = values.stream().map(key -> Gather.rows(key, last, 0, 1)).toList();
            List<Vector> vectors = new ArrayList<>(batch.columns());
            vectors.add(LongVector.of(IntegerType.INTEGER, numbers));
            return new Batch(schema, batch.size(), vectors);
        }

        private static boolean equal(List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
            for (int i = 0; i < left.size(); i++) {
                boolean isNull = left.get(i).isNull(leftRow);
                if (isNull != right.get(i).isNull(rightRow)
                        || (!isNull && Order.compare(left.get(i), leftRow, right.get(i), rightRow) != 0)) {
                    return false;
                }
            }
            return true;
        }
    }
}
