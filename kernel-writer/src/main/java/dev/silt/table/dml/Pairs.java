package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Pairs of a target row and a source row, as row numbers in two batches. For unmatched rows, one side's array is empty.
 */
record Pairs(Batch target, int[] targetRows, Batch source, int[] sourceRows) {
    private static final Batch NO_ROWS = new Batch(new StructType(), 0, List.of());

    static Pairs ofTarget(Batch target, int[] rows) {
        return new Pairs(target, rows, NO_ROWS, new int[0]);
    }

    static Pairs ofSource(Batch source, int[] rows) {
        return new Pairs(NO_ROWS, new int[0], source, rows);
    }

    int size() {
        return Math.max(targetRows.length, sourceRows.length);
    }

    Pairs select(int[] pairs) {
        return pairs.length == size()
                ? this
                : new Pairs(
                        target,
                        targetRows.length == 0 ? targetRows : Gather.ints(targetRows, pairs),
                        source,
                        sourceRows.length == 0 ? sourceRows : Gather.ints(sourceRows, pairs));
    }

    /**
     * Runs {@code work} on ranges of the pairs that are small enough for memory. It also receives each range's first
     * index.
     */
    <T> Parts<T> inParts(BiFunction<Pairs, Integer, T> work) {
        return new Parts<>(
                size(),
                (from, to) -> work.apply(
                        to - from == size()
                                ? this
                                : select(IntStream.range(from, to).toArray()),
                        from));
    }

    /** The numbers of the pairs that meet a condition. */
    int[] matches(Evaluator condition, Relations relations) {
        return Parts.joined(inParts((part, from) -> {
            int[] found = condition.matches(part.joined(relations, condition.columns()));
            Arrays.setAll(found, i -> from + found[i]);
            return found;
        }));
    }

    /**
     * The joined rows, as one struct for each side with only {@code columns}. Call it within {@link #inParts}: a row
     * may be in many pairs, so the result can be far larger than the inputs.
     */
    Batch joined(Relations relations, Collection<ColumnPath> columns) {
        StructVector left = side(target, targetRows, Relations.columnsOf(relations.target(), columns));
        StructVector right = side(source, sourceRows, Relations.columnsOf(relations.source(), columns));
        StructType schema =
                new StructType().add(relations.target(), left.type()).add(relations.source(), right.type());
        return new Batch(new StructVector(schema, size(), List.of(left, right), null), this::describe);
    }

    private String describe(int pair) {
        return sourceRows.length > 0 ? source.describe(sourceRows[pair]) : target.describe(targetRows[pair]);
    }

    private StructVector side(Batch batch, int[] rows, List<ColumnPath> columns) {
        List<StructField> fields = new ArrayList<>();
        List<Vector> vectors = new ArrayList<>();
        Picks picks = new Picks(new int[rows.length], rows);
        long bytes = 0;
        for (ColumnPath column : columns) {
            int index = batch.schema().indexOf(column.names().get(0));
            bytes += Parts.gatheredBytes(batch.column(index), rows, rows.length);
            Parts.requireRoom(bytes, rows.length);
            fields.add(batch.schema().at(index));
            vectors.add(Gather.rows(List.of(batch.column(index)), picks));
        }
        return new StructVector(new StructType(fields), size(), vectors, null);
    }
}
