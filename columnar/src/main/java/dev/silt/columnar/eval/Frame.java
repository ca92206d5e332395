package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Vector;
import java.util.List;
import java.util.function.Function;

/** The rows on which nodes are evaluated. */
record Frame(int size, Function<ColumnNode, Vector> columns) {
    static Frame of(Batch batch) {
        return new Frame(batch.size(), column -> column.path.in(batch));
    }

    /** The rows from {@code from} until {@code to}. Only the columns that are read are copied. */
    Frame range(int from, int to) {
        return to - from == size
                ? this
                : new Frame(
                        to - from,
                        column -> Concat.of(column.type, List.of(new Slice(columns.apply(column), from, to))));
    }

    /** A frame of one row and no columns, for evaluating a node that reads no column. */
    static Frame constant() {
        return new Frame(1, column -> {
            throw new IllegalStateException(column.path + " is not a constant");
        });
    }

    /** Returns a bitmap with every row's bit set, and no bit past the last row. */
    long[] allRows() {
        long[] rows = Bits.allSet(size);
        if (size > 0) {
            rows[rows.length - 1] >>>= -size;
        }
        return rows;
    }
}
