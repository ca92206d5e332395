package dev.silt.table.dml;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.model.ChangeType;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.ChangeWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes the change data files for a plan.
 *
 * <p>It reads the changed data files again once the plan is final, so it need not track which work was redone after a
 * conflict. Rows with non-deterministic values, such as {@code uuid()}, cannot be computed twice, so {@link FileEdits}
 * passes those in as it writes them.
 */
final class ChangeRecorder implements AutoCloseable {
    private final RowChange change;
    private final TableScan scan;
    private final ChangeWriter writer;

    ChangeRecorder(RowChange change, TableMetadata metadata, Storage storage, Resources resources) {
        this.change = change;
        this.scan = new TableScan(metadata, storage);
        this.writer = new ChangeWriter(metadata, storage, resources);
    }

    /**
     * Records all changes and returns the files. {@code matched} are the source rows of a merge that are not inserted.
     */
    List<DataFile> record(List<FileChanges> files, RoaringBitmap matched, ParallelFiles parallel) {
        parallel.forEach(
                files.stream().filter(changes -> changes.rowsDeleted() > 0).toList(), this::recordDeleted);
        if (!change.isRandom()) {
            UpdatedRows.forEach(change, files, scan, parallel, this::recordUpdated);
            change.insert(matched, this::recordInserted);
        }
        return finish();
    }

    /** {@code before} may have further columns after those of {@code after}. */
    void recordUpdated(DataFile file, Batch before, Batch after) {
        Batch old = new Batch(
                after.schema(),
                before.size(),
                before.columns().subList(0, after.columns().size()));
        write(old, ChangeType.UPDATE_PREIMAGE, file.partitionValues());
        write(after, ChangeType.UPDATE_POSTIMAGE, file.partitionValues());
    }

    void recordInserted(Batch rows) {
        write(rows, ChangeType.INSERT, Map.of());
    }

    List<DataFile> finish() {
        return writer.finish();
    }

    @Override
    public void close() {
        writer.close();
    }

    private void recordDeleted(FileChanges changes, Resources resources) {
        RoaringBitmap deleted = changes.changed.clone();
        changes.updated.values().forEach(deleted::andNot);
        ParallelFiles.read(
                scan,
                changes.file,
                resources,
                rows -> write(
                        changes.wholeFileRows >= 0
                                ? rows.batch()
                                : RowNumbers.gather(rows.batch(), FileChanges.rowsAt(deleted, rows)),
                        ChangeType.DELETE,
                        changes.file.partitionValues()));
    }

    private synchronized void write(Batch rows, ChangeType type, Map<String, @Nullable String> origin) {
        writer.write(rows, type, origin);
    }
}
