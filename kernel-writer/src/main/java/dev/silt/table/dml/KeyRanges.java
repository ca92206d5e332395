package dev.silt.table.dml;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Summarizes the join keys of some source rows as filters and ranges, to prune target files that cannot match them. */
final class KeyRanges {
    /** Up to this many distinct keys become an IN list, which lets bloom filters and page indexes skip more. */
    private static final int MOST_LISTED = 256;

    /** More keys are summarized as about this many ranges, which are compared with each file's statistics. */
    private static final int MOST_RANGES = 4096;

    /**
     * Keys that average more are not summarized: statistics hold only a prefix, and all parts' ranges stay in memory.
     */
    private static final int MOST_KEY_BYTES = 4 << 10;

    private final List<Expression> filters = new ArrayList<>();
    private final List<Ranges> ranges = new ArrayList<>();

    /** Ascending ranges that hold all values of a column. */
    private record Ranges(ColumnPath column, Vector lows, Vector highs) {}

    KeyRanges(JoinCondition join, List<Vector> keys, StructType target, Resources resources) {
        filters.add(join.targetFilter);
        for (int i = 0; i < keys.size(); i++) {
            JoinCondition.Key key = join.keys.get(i);
            Vector values = keys.get(i);
            if ((!key.nullSafe() || values.validity() == null)
                    && values.bytes(0, values.size()) <= (long) MOST_KEY_BYTES * values.size()) {
                add(key.target(), distinct(values, resources), target);
            }
        }
    }

    /** A condition on the target that every matching row meets. */
    Expression filter() {
        return Expressions.and(filters);
    }

    boolean mightMatch(Function<ColumnPath, Bounds> file) {
        return ranges.stream().allMatch(column -> overlaps(column, file.apply(column.column)));
    }

    private void add(Expression key, Vector values, StructType target) {
        int size = values.size();
        if (size <= MOST_LISTED) {
            filters.add(key.in(IntStream.range(0, size)
                    .mapToObj(row -> constant(values, row))
                    .toList()));
            return;
        }
        filters.add(key.between(constant(values, 0), constant(values, size - 1)));
        if (key instanceof Column && !values.kind().isFloating()) {
            int[] starts = starts(values);
            int[] ends = new int[starts.length];
            Arrays.setAll(ends, i -> (i + 1 < starts.length ? starts[i + 1] : size) - 1);
            ColumnPath column = Evaluator.bind(key, target).columns().iterator().next();
            ranges.add(new Ranges(
                    column, Gather.rows(values, starts, 0, starts.length), Gather.rows(values, ends, 0, ends.length)));
        }
    }

    // Decimals and strings are cast to the key's type. Decimal literals have only the digits that they need, so the
    // common type of several could round them. A string literal would be padded when compared with a CHAR column, but
    // keys are not.
    private static Expression constant(Vector values, int row) {
        Expression literal = new Literal(values.get(row), true);
        return Cast.isDecimal(values.kind()) || values.kind() == Kind.STRING ? literal.cast(values.type()) : literal;
    }

    /** The index at which each range starts: at regular steps, and for numbers also after each unusually wide gap. */
    private static int[] starts(Vector values) {
        int size = values.size();
        int step = (size - 1) / MOST_RANGES + 1;
        if (!(values instanceof LongVector longs)) {
            return RowNumbers.where(size, row -> row % step == 0);
        }
        double gap = ((double) longs.getLong(size - 1) - longs.getLong(0)) / MOST_RANGES;
        return RowNumbers.where(
                size, row -> row % step == 0 || (double) longs.getLong(row) - longs.getLong(row - 1) > gap);
    }

    private static boolean overlaps(Ranges ranges, Bounds bounds) {
        Object min = bounds.min();
        Object max = bounds.max();
        DataType type = ranges.lows.type();
        int first = 0;
        for (int end = ranges.highs.size(); min != null && first < end; ) {
            int middle = (first + end) >>> 1;
            if (Order.compareValues(type, Objects.requireNonNull(ranges.highs.get(middle)), min) < 0) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        return first < ranges.lows.size()
                && (max == null || Order.compareValues(type, Objects.requireNonNull(ranges.lows.get(first)), max) <= 0);
    }

    /** The values in order, without nulls and repeats. */
    private static Vector distinct(Vector values, Resources resources) {
        StructType schema = new StructType().add("key", values.type());
        List<Slice> slices = new ArrayList<>();
        try (Sorter sorter = new Sorter(
                schema,
                List.of(SortKey.ascending(ColumnPath.of("key"))),
                resources.budget().total(),
                resources)) {
            sorter.add(Slice.of(Batch.of(schema, values).asStruct()));
            sorter.drain(slice -> slices.add(slice.field(0)));
        }
        Vector sorted = Concat.of(values.type(), slices);
        int[] firsts = RowNumbers.where(
                sorted.size(),
                row -> !sorted.isNull(row) && (row == 0 || !KeyIndex.equal(sorted, row, sorted, row - 1)));
        return Gather.rows(sorted, firsts, 0, firsts.length);
    }
}
