package dev.silt.compaction.rewrite;

import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.WriteSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the live rows of a bin, in the order of its files. */
public record BinReader(Bin bin, WriteSpec spec, Storage storage, Resources resources) implements RowSource {
    @Override
    public Map<String, @Nullable String> partitionValues() {
        return bin.partitionValues();
    }

    /** Counts the live rows, from the files' statistics where they have them. */
    @Override
    public long rows() {
        return scan(List.of()).count(bin.files(), resources);
    }

    @Override
    public long bytes() {
        return bin.bytes();
    }

    @Override
    public void forEach(Consumer<Batch> out) {
        read(spec.dataSchema().fieldNames().stream().map(ColumnPath::of).toList(), out);
    }

    @Override
    public void forEach(List<ColumnPath> columns, Consumer<List<Vector>> out) {
        read(columns, batch -> out.accept(batch.columns()));
    }

    private void read(List<ColumnPath> columns, Consumer<Batch> out) {
        try (BatchSource source = scan(columns).batches(bin.files(), resources)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                out.accept(batch);
            }
        }
    }

    private TableScan scan(List<ColumnPath> columns) {
        return new TableScan(spec.metadata(), storage, columns, Expressions.TRUE);
    }
}
