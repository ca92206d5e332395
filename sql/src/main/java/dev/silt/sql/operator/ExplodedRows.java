package dev.silt.sql.operator;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each row for every element of its list. Output batches are limited in rows and bytes, so a long list may span
 * several.
 */
public final class ExplodedRows implements BatchSource {
    private final BatchSource input;
    private final StructType repeated;
    private final StructType schema;
    private final Evaluator list;
    private final boolean outer;
    private final int[] parents = new int[Batch.TARGET_ROWS];
    private final int[] elements = new int[Batch.TARGET_ROWS];

    private @Nullable Batch rows;
    private @Nullable ListVector lists;
    private int row;

    /** How many elements of {@link #row} have been returned so far. */
    private int elementsDone;

    /** The output has the {@code repeated} columns of the input, followed by the element. */
    public ExplodedRows(BatchSource input, StructType repeated, StructField element, Evaluator list, boolean outer) {
        this.input = input;
        this.repeated = repeated;
        this.schema = repeated.add(element);
        this.list = list;
        this.outer = outer;
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            if (rows != null && lists != null && row < rows.size()) {
                Batch result = explode(rows, lists);
                if (result.size() > 0) {
                    return result;
                }
            }
            Batch batch = input.next();
            if (batch == null) {
                return null;
            }
            lists = (ListVector) list.evaluate(batch);
            rows = batch.select(repeated);
            row = 0;
        }
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public void close() {
        input.close();
    }

    private Batch explode(Batch batch, ListVector values) {
        long[] present = Bits.allocate(elements.length);
        int count = 0;
        for (long bytes = 0; row < batch.size() && count < elements.length && bytes < Batch.TARGET_BYTES; ) {
            int start = values.offsets()[row];
            int length = values.isNull(row) ? 0 : values.offsets()[row + 1] - start;
            if (length > 0) {
                Bits.set(present, count);
            }
            if (length > 0 || outer) {
                parents[count] = row;
                elements[count++] = length > 0 ? start + elementsDone : 0;
                bytes += batch.asStruct().bytes(row, row + 1);
            }
            if (++elementsDone >= length) {
                elementsDone = 0;
                row++;
            }
        }
        Batch copies = Gather.rows(batch, Arrays.copyOf(parents, count), 0, count);
        List<Vector> columns = new ArrayList<>(copies.columns());
        columns.add(
                Bits.count(present, 0, count) == 0
                        ? Vector.repeat(values.elements().type(), null, count)
                        : Gather.rows(values.elements(), elements, 0, count)
                                .masked(Arrays.copyOf(present, Bits.words(count))));
        return new Batch(schema, count, columns).withOrigin(copies.origin());
    }
}
