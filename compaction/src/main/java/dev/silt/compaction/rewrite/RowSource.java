package dev.silt.compaction.rewrite;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows of one partition that are to be rewritten, without the partition columns. They can be read any number of times. */
public interface RowSource {
    Map<String, @Nullable String> partitionValues();

    long rows();

    /** About what the rows take in the files that they come from. */
    long bytes();

    /** Passes on all columns. */
    void forEach(Consumer<Batch> out);

    /** Passes on some columns, or fields of structs. */
    default void forEach(List<ColumnPath> columns, Consumer<List<Vector>> out) {
        forEach(batch ->
                out.accept(columns.stream().map(column -> column.in(batch)).toList()));
    }
}
