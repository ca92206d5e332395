package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.UncommittedFiles;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.scan.FileRows;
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
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes all deleted, updated and inserted rows of a plan. Rows are removed from a file by a deletion vector or by
 * rewriting the file. An updated row keeps its position in a rewritten file where it can, and otherwise goes to the
 * {@link TableWriter} for new rows.
 */
final class FileEdits implements AutoCloseable {
    private final RowChange change;
    private final WriteSpec spec;
    private final Storage storage;
    private final TableWriter newRows;
    private final FileRewriter rewriter;
    private final DeletionVectors vectors;
    private final Map<FileKey, EditOutput> remainders = new ConcurrentHashMap<>();
    private final Set<FileKey> withMovedRows = ConcurrentHashMap.newKeySet();

    private final @Nullable ChangeRecorder recorder;

    /** {@code recorder}, if given, gets each updated and inserted row as it is made. */
    FileEdits(
            RowChange change,
            WriteSpec spec,
            Storage storage,
            UncommittedFiles staged,
            TableWriter newRows,
            @Nullable ChangeRecorder recorder) {
        this.recorder = recorder;
        this.change = change;
        this.spec = spec;
        this.storage = storage;
        this.newRows = newRows;
        this.rewriter = new FileRewriter(spec, storage, staged, this::keep);
        this.vectors = new DeletionVectors(storage, staged);
    }

    /** Applies the changes, waits until the results are durable, and returns them in the order of {@code files}. */
    List<EditOutput> apply(List<FileChanges> files, ParallelFiles parallel) {
        boolean writesVectors = spec.metadata().properties().deletionVectors();
        boolean inPlace = !writesVectors && change.parts() == 1 && recorder == null;
        boolean updates = files.stream().anyMatch(changes -> !changes.updated.isEmpty());
        if (updates && !inPlace) {
            moveUpdated(files, parallel);
        }
        List<FileChanges> inPart = new ArrayList<>();
        for (FileChanges changes : files) {
            if (changes.wholeFileRows >= 0) {
                keep(EditOutput.replacing(List.of(changes.file), List.of(), 0));
            } else {
                inPart.add(changes);
            }
        }
        if (writesVectors) {
            parallel.forEach(
                    inPart,
                    (changes, resources) -> keep(EditOutput.replacing(
                            List.of(changes.file), vectors.without(changes.file, changes.changed), 0)));
        } else {
            UnaryOperator<Batch> updater = updates && inPlace ? change.updater(0) : null;
            Function<FileRows, FileChanges> changesOf = FileChanges.byFile(inPart);
            parallel.forEach(
                    rewriter.groups(FileChanges.files(inPart)),
                    DataFile::totalSize,
                    (group, resources) -> rewriter.rewrite(
                            group, resources, (rows, out) -> edit(changesOf.apply(rows), rows, updater, out)));
        }
        rewriter.finish();
        vectors.finish();
        return files.stream()
                .map(changes -> remainders.get(changes.file.key()))
                .filter(Objects::nonNull)
                .toList();
    }

    synchronized void insert(Batch rows) {
        if (recorder != null) {
            recorder.recordInserted(rows);
        }
        newRows.write(withRowIds(rows, null));
    }

    /** The files whose updated rows went to the writer of new rows. */
    List<FileKey> filesWithMovedRows() {
        return List.copyOf(withMovedRows);
    }

    @Override
    public void close() {
        rewriter.close();
    }

    private void keep(EditOutput remainder) {
        remainders.put(remainder.from().get(0), remainder);
    }

    private void moveUpdated(List<FileChanges> files, ParallelFiles parallel) {
        List<ColumnPath> columns = new ArrayList<>(change.updateColumns());
        for (StructField field : spec.metadata().schema().fields()) {
            if (HiddenColumns.role(field) == HiddenColumns.Role.ROW_ID) {
                columns.add(ColumnPath.of(field.getName()));
            }
        }
        TableScan scan = recorder == null
                ? new TableScan(spec.metadata(), storage, columns, Expressions.TRUE)
                : new TableScan(spec.metadata(), storage);
        files.stream()
                .filter(changes -> !changes.updated.isEmpty())
                .forEach(changes -> withMovedRows.add(changes.file.key()));
        UpdatedRows.forEach(change, files, scan, parallel, (file, before, after) -> {
            if (recorder != null) {
                recorder.recordUpdated(file, before, after);
            }
            move(withRowIds(after, before), file);
        });
    }

    /** Computes a batch's edited rows, on any thread, and returns the action that writes them. */
    private Runnable edit(
            FileChanges changes, FileRows rows, @Nullable UnaryOperator<Batch> updater, FileRewriter.Copy out) {
        RoaringBitmap positions = changes.updated.get(0);
        int[] changed = FileChanges.rowsAt(changes.changed, rows);
        int[] updated = updater == null || positions == null ? new int[0] : FileChanges.rowsAt(positions, rows);
        Parts<Runnable> parts = new Parts<>(
                rows.batch().size(),
                (from, to) -> edit(
                        changes.file,
                        Gather.range(rows.batch(), from, to),
                        RowNumbers.within(changed, from, to),
                        RowNumbers.within(updated, from, to),
                        updater,
                        out));
        Runnable first = parts.next();
        // If the new rows are too large for one batch, compute the later parts only as they are written.
        return !parts.hasNext()
                ? first
                : () -> {
                    first.run();
                    parts.forEachRemaining(Runnable::run);
                };
    }

    private Runnable edit(
            DataFile file,
            Batch rows,
            int[] changed,
            int[] updated,
            @Nullable UnaryOperator<Batch> updater,
            FileRewriter.Copy out) {
        if (updater == null || updated.length == 0) {
            return out.splice(rows, changed, null, updated);
        }
        Batch before = RowNumbers.gather(rows, updated);
        Batch after = withRowIds(updater.apply(before), before);
        int[] moved = out.displaced(before, after);
        if (moved.length == 0) {
            return out.splice(rows, changed, after, updated);
        }
        withMovedRows.add(file.key());
        int[] staying = RowNumbers.except(after.size(), moved);
        Runnable rest = out.splice(rows, changed, RowNumbers.gather(after, staying), Gather.ints(updated, staying));
        return () -> {
            move(RowNumbers.gather(after, moved), file);
            rest.run();
        };
    }

    private synchronized void move(Batch rows, DataFile from) {
        newRows.write(rows, from.partitionValues());
    }

    /**
     * Appends the row tracking columns, if the table has them. An updated row keeps its row id. The other values are
     * null, so that readers derive them from the file's {@code add} action.
     */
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
