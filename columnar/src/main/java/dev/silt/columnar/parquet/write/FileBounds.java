package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.schema.LeafColumn.Step;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.vector.ColumnPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges the statistics of a file's row groups into {@link WrittenFile#columns}. */
final class FileBounds {
    private final WriteSchema schema;
    private final List<LeafColumn> leaves;
    private final List<ValueRange> ranges = new ArrayList<>();
    private final long[] nulls;

    FileBounds(WriteSchema schema) {
        this.schema = schema;
        leaves = schema.leaves();
        for (LeafColumn leaf : leaves) {
            ranges.add(ValueRange.empty(leaf));
        }
        nulls = new long[leaves.size()];
    }

    void add(List<EncodedChunk> encoded, List<ChunkMetadata> chunks) {
        for (int i = 0; i < nulls.length; i++) {
            ranges.get(i).include(chunks.get(i).range());
            nulls[i] += leaves.get(i).maxRepetition() == 0
                    ? chunks.get(i).nulls()
                    : encoded.get(i).nullLists();
        }
    }

    Map<ColumnPath, Bounds> byColumn(long rows) {
        Map<ColumnPath, Bounds> columns = new LinkedHashMap<>();
        for (int i = 0; i < nulls.length; i++) {
            LeafColumn leaf = leaves.get(i);
            ValueRange range = ranges.get(i);
            boolean bounded = leaf.maxRepetition() == 0
                    && range.isBounded()
                    && !(range instanceof BytesRange bytes && !bytes.isText());
            List<String> path = leaf.names().subList(0, structSteps(leaf).size());
            // Both fields of a variant are null exactly where it is.
            List<String> parent = path.subList(0, path.size() - 1);
            columns.put(
                    new ColumnPath(schema.isVariant(parent) ? parent : path),
                    new Bounds(
                            bounded ? range.value(false) : null,
                            bounded ? range.value(true) : null,
                            nulls[i],
                            rows,
                            false));
        }
        return columns;
    }

    private static List<Step> structSteps(LeafColumn leaf) {
        int count = 0;
        while (count < leaf.steps().size() && !leaf.steps().get(count).repeated()) {
            count++;
        }
        return leaf.steps().subList(0, count);
    }
}
