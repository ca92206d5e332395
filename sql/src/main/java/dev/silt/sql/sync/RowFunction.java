package dev.silt.sql.sync;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.rows.RecordInput;
import dev.silt.columnar.rows.RecordReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A user's function from a row of one Java class to a row of another, or to null for a row that is left out. */
record RowFunction<S, T>(Class<S> from, Class<T> to, Function<? super S, ? extends @Nullable T> function) {
    /**
     * Returns the columns that the function reads, spelled as in {@code input}, the select list's output for
     * {@code source}.
     */
    List<String> reads(StructType input, StructType source) {
        return RecordReader.of(from, input).requireSelected(source).columns();
    }

    /** Returns the function's output columns for a target with this schema, which is null for a new table. */
    StructType makes(@Nullable StructType target, Resources resources) {
        try (BatchSource none = RecordInput.of(to, List.<T>of()).open(target, resources)) {
            return none.schema();
        }
    }

    TargetColumns.Made apply(Batch input, @Nullable StructType target, Resources resources) {
        List<S> rows = RecordReader.of(from, input.schema()).read(input);
        List<T> made = new ArrayList<>(rows.size());
        int[] kept = new int[rows.size()];
        for (int row = 0; row < kept.length; row++) {
            T result = function.apply(rows.get(row));
            if (result != null) {
                kept[made.size()] = row;
                made.add(result);
            }
        }
        try (BatchSource batches = RecordInput.of(to, made).open(target, resources)) {
            List<Slice> parts = new ArrayList<>();
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                parts.add(Slice.of(batch.asStruct()));
            }
            Batch all = new Batch((StructVector) Concat.of(batches.schema(), parts), row -> input.describe(kept[row]));
            return new TargetColumns.Made(all, Arrays.copyOf(kept, made.size()));
        }
    }
}
