package dev.silt.table.dml;

import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.HiddenColumns;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The one place where deleted, updated and inserted rows pass. It takes rows out of files, by a deletion vector or by a
 * rewrite. An updated row keeps its place in a rewritten file where it can, and otherwise moves to the writer of new rows.
 */
final class FileEdits implements AutoCloseable {
    private final RowChange change;
    private final WriteSpec spec;
    private final Storage storage;
    private final TableWriter newRows;
    private final FileRewriter rewriter;
    private final FileMarker marker;
    private final Map<FileKey, Remainder> remainders = new ConcurrentHashMap<>();
    private final Set<FileKey> withMovedRows = ConcurrentHashMap.newKeySet();

    /** What takes a file's place: nothing, a new file, or itself with a deletion vector. */
    record Remainder(List<DataFile> files, long rowsCopied) {
        static final Remainder NONE = new Remainder(List.of(), 0);
    }

    FileEdits(RowChange change, WriteSpec spec, Storage storage, StagedFiles staged, TableWriter newRows) {
        this.change = change;
        this.spec = spec;
        this.storage = storage;
        this.newRows = newRows;
        this.rewriter = new FileRewriter(spec, storage, staged, remainders::put);
        this.marker = new FileMarker(storage, staged);
    }

    /** Edits files, and waits until what remains of them is durable. */
    Map<FileKey, Remainder> apply(List<Hits> files, FileLanes lanes) {
        boolean marks = spec.metadata().properties().deletionVectors();
        boolean inPlace = !marks && change.parts() == 1;
        for (int part = 0; part < change.parts() && !inPlace; part++) {
            moveUpdated(files, part, lanes);
        }
        RowChange.Updater updater =
                inPlace && files.stream().anyMatch(hits -> !hits.updated.isEmpty()) ? change.updater(0) : null;
        lanes.forEach(files, (hits, resources) -> {
            if (hits.wholeFileRows >= 0) {
                remainders.put(hits.file.key(), Remainder.NONE);
            } else if (marks) {
                remainders.put(hits.file.key(), new Remainder(marker.mark(hits.file, hits.changed), 0));
            } else {
                rewrite(hits, updater, resources);
            }
        });
        rewriter.finish();
        marker.finish();
        return remainders;
    }

    synchronized void insert(Batch rows) {
        newRows.write(withRowIds(rows, null));
    }

    /** The files whose updated rows went to the writer of new rows. */
    Set<FileKey> filesWithMovedRows() {
        return withMovedRows;
    }

    @Override
    public void close() {
        rewriter.close();
    }

    private void moveUpdated(List<Hits> files, int part, FileLanes lanes) {
        List<Hits> withUpdates =
                files.stream().filter(hits -> hits.updated.containsKey(part)).toList();
        if (withUpdates.isEmpty()) {
            return;
        }
        RowChange.Updater updater = change.updater(part);
        List<ColumnPath> columns = new ArrayList<>(updater.columns());
        for (StructField field : spec.metadata().schema().fields()) {
            if (HiddenColumns.role(field) == HiddenColumns.Role.ROW_ID) {
                columns.add(ColumnPath.of(field.getName()));
            }
        }
        TableScan scan = new TableScan(spec.metadata(), storage, columns, Expressions.TRUE);
        lanes.forEach(
                withUpdates,
                (hits, resources) -> FileLanes.read(scan, hits.file, resources, rows -> {
                    int[] updated = Hits.rowsAt(Objects.requireNonNull(hits.updated.get(part)), rows);
                    if (updated.length > 0) {
                        Batch before = RowNumbers.gather(rows.batch(), updated);
                        move(hits.file, withRowIds(updater.update(before), before));
                    }
                }));
    }

    private void rewrite(Hits hits, RowChange.@Nullable Updater updater, Resources resources) {
        RoaringBitmap positions = hits.updated.get(0);
        rewriter.rewrite(hits.file, resources, (rows, out) -> {
            int[] changed = Hits.rowsAt(hits.changed, rows);
            int[] updated = updater == null || positions == null ? new int[0] : Hits.rowsAt(positions, rows);
            if (updater == null || updated.length == 0) {
                out.write(rows.batch(), changed, null, updated);
                return;
            }
            Batch before = RowNumbers.gather(rows.batch(), updated);
            Batch after = withRowIds(updater.update(before), before);
            int[] moved = out.displaced(before, after);
            if (moved.length > 0) {
                move(hits.file, RowNumbers.gather(after, moved));
                int[] staying = RowNumbers.except(after.size(), moved);
                after = RowNumbers.gather(after, staying);
                updated = RowNumbers.pick(updated, staying);
            }
            out.write(rows.batch(), changed, after, updated);
        });
    }

    private synchronized void move(DataFile from, Batch rows) {
        withMovedRows.add(from.key());
        newRows.write(rows);
    }

    /** In a table that tracks rows, an updated row keeps its id. Its version, and all of a new row, follow from its file. */
    private Batch withRowIds(Batch rows, @Nullable Batch before) {
        StructType schema = spec.metadata().schema();
        List<Vector> columns = new ArrayList<>(rows.columns());
        for (StructField field : schema.fields().subList(columns.size(), schema.length())) {
            columns.add(
                    before != null && HiddenColumns.role(field) == HiddenColumns.Role.ROW_ID
                            ? before.column(field.getName())
                            : Vector.repeat(field.getDataType(), null, rows.size()));
        }
        return columns.size() == rows.columns().size()
                ? rows
                : new Batch(new StructVector(schema, rows.size(), columns, null), rows.origin());
    }
}
