package dev.silt.compaction.rewrite;

import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.WriteSpec;
import java.util.List;
import java.util.function.Consumer;

/** Reads the live rows of a bin, without the partition columns. */
public final class BinReader {
    private final Bin bin;
    private final WriteSpec spec;
    private final Storage storage;
    private final Resources resources;

    public BinReader(Bin bin, WriteSpec spec, Storage storage, Resources resources) {
        this.bin = bin;
        this.spec = spec;
        this.storage = storage;
        this.resources = resources;
    }

    /** The number of rows, from the log where it knows. */
    public long rows() {
        return scan(List.of()).count(bin.files(), resources);
    }

    /** Passes on all columns, in the order of the files. */
    public void forEach(Consumer<Batch> out) {
        forEach(spec.dataSchema().fieldNames().stream().map(ColumnPath::of).toList(), out);
    }

    public void forEach(List<ColumnPath> columns, Consumer<Batch> out) {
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
