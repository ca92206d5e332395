package dev.silt.table.dml;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import java.util.List;

/** Copies the live rows of files into new ones, through the scan and the writer. It commits nothing. */
public final class FileRewrite {
    private final WriteSpec spec;
    private final Storage storage;
    private final TableScan scan;

    /** The new files, which hold {@code rows} rows in all. */
    public record Result(List<DataFile> files, long rows) {}

    /**
     * Prepares any number of rewrites.
     *
     * @param spec with no order, the rows keep the one that they have
     * @param keep the condition on the rows that are copied
     */
    public FileRewrite(WriteSpec spec, Expression keep, Storage storage) {
        this.spec = spec.withRowIds();
        this.storage = storage;
        this.scan = new TableScan(this.spec.metadata(), storage, null, keep);
    }

    /** Rewrites files together. On failure no new file is left. */
    public Result rewrite(List<DataFile> files, Resources resources) {
        try (TableWriter writer = new TableWriter(spec, storage, resources)) {
            long rows = 0;
            try (BatchSource source = scan.batches(files, resources)) {
                for (Batch batch = source.next(); batch != null; batch = source.next()) {
                    writer.write(batch);
                    rows += batch.size();
                }
            }
            return new Result(writer.finish(), rows);
        }
    }
}
