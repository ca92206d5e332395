package dev.silt.table.scan;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.ChangeType;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.HiddenColumns;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the change data feed of some commits, in no particular order, with the change type as the last column. For a
 * commit without change data files, the changes are the rows of the files that it removed and added, so a row that it
 * only copied appears as both a delete and an insert.
 */
public final class ChangeReader implements BatchSource {
    private final TableLog log;
    private final Resources resources;
    private final TableMetadata table;
    private final List<ColumnPath> columns;
    private final Expression filter;
    private final StructType schema;
    private final Deque<Part> parts = new ArrayDeque<>();
    private @Nullable ReadAhead<FileRows> reader;
    private @Nullable DeletedRows gone;

    /**
     * Files whose live rows are changes.
     *
     * @param type null for change data files, which store the type of each row
     * @param other the same file with its deletion vector from the other side of the commit. If it is given, only the
     *     rows in that vector have changed.
     */
    private record Part(
            List<DataFile> files,
            @Nullable ChangeType type,
            @Nullable DataFile other) {}

    /**
     * Reads all commits with the schema of {@code table}, whatever the metadata was at each.
     *
     * @param columns those of the table's top-level columns to return
     * @param filter a condition on any of the table's columns
     */
    public ChangeReader(
            TableLog log,
            List<LogEntry> commits,
            TableMetadata table,
            StructType columns,
            Expression filter,
            Resources resources) {
        this.log = log;
        this.resources = resources;
        this.table = table;
        this.columns = columns.fieldNames().stream().map(ColumnPath::of).toList();
        this.filter = filter;
        this.schema = columns.add(HiddenColumns.CHANGE_TYPE, StringType.STRING);
        List<DataFile> changeFiles = new ArrayList<>();
        List<DataFile> deleted = new ArrayList<>();
        List<DataFile> inserted = new ArrayList<>();
        for (LogEntry commit : commits) {
            List<ChangeFile> recorded = commit.actions(ChangeFile.class);
            for (ChangeFile file : recorded) {
                changeFiles.add(DataFile.of(file.storagePath(), file.partitionValues(), file.size(), 0, null));
            }
            if (recorded.isEmpty() && !isMergeWithoutEffect(commit.info())) {
                planFromDataFiles(commit, deleted, inserted);
            }
        }
        parts.addFirst(new Part(deleted, ChangeType.DELETE, null));
        parts.addLast(new Part(changeFiles, null, null));
        parts.addLast(new Part(inserted, ChangeType.INSERT, null));
        parts.removeIf(part -> part.files.isEmpty());
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        for (; !parts.isEmpty(); parts.remove()) {
            Part part = parts.element();
            if (reader == null) {
                gone = part.other == null ? null : DeletedRows.of(part.other, log.storage());
                TableScan scan = scan(part);
                reader = scan.read(scan.plan(part.files).files(), resources);
            }
            for (FileRows rows = reader.next(); rows != null; rows = reader.next()) {
                Batch batch = gone == null ? rows.batch() : among(rows, gone);
                if (batch.size() > 0) {
                    return part.type == null ? batch : labelled(batch, part.type);
                }
            }
            close();
        }
        return null;
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    /**
     * Whether a commit is a MERGE that changed no row. Spark may still rewrite files for one, and only its metrics
     * tell.
     */
    public static boolean isMergeWithoutEffect(CommitInfo info) {
        return "MERGE".equals(info.operation())
                && Stream.of("Inserted", "Updated", "Deleted")
                        .allMatch(rows -> "0".equals(info.metrics().get("numTargetRows" + rows)));
    }

    private TableScan scan(Part part) {
        if (part.type != null) {
            return new TableScan(table, log.storage(), columns, filter);
        }
        List<ColumnPath> withType = new ArrayList<>(columns);
        withType.add(ColumnPath.of(HiddenColumns.CHANGE_TYPE));
        return new TableScan(HiddenColumns.withChangeType(table), log.storage(), withType, filter);
    }

    private void planFromDataFiles(LogEntry entry, List<DataFile> deleted, List<DataFile> inserted) {
        Map<String, DataFile> added = new LinkedHashMap<>();
        entry.actions(DataFile.class).stream()
                .filter(DataFile::dataChange)
                .forEach(file -> added.put(file.key().path(), file));
        for (DataFile before : removedFiles(entry)) {
            DataFile after = added.remove(before.key().path());
            if (after == null) {
                deleted.add(before);
                continue;
            }
            if (after.deletionVector() != null) {
                parts.add(new Part(List.of(before), ChangeType.DELETE, after));
            }
            if (before.deletionVector() != null) {
                parts.add(new Part(List.of(after), ChangeType.INSERT, before));
            }
        }
        inserted.addAll(added.values());
    }

    private List<DataFile> removedFiles(LogEntry entry) {
        List<RemovedFile> removed = entry.actions(RemovedFile.class).stream()
                .filter(RemovedFile::dataChange)
                .toList();
        List<DataFile> files = new ArrayList<>();
        for (RemovedFile file : removed) {
            Map<String, @Nullable String> partition = file.partitionValues();
            Long size = file.size();
            if (partition == null || size == null) {
                // Older writers omit the size and partition values from a remove action, so take them from the previous
                // snapshot.
                Set<FileKey> keys = removed.stream().map(RemovedFile::key).collect(Collectors.toSet());
                return log.at(entry.version() - 1).filesWhere(null, live -> keys.contains(live.key()));
            }
            files.add(new DataFile(
                    file.path(), partition, size, 0, true, null, Map.of(), file.deletionVector(), null, null, null));
        }
        return files;
    }

    private static Batch among(FileRows rows, DeletedRows positions) {
        int[] picked = IntStream.range(0, rows.batch().size())
                .filter(row -> positions.contains(rows.position(row)))
                .toArray();
        return Gather.rows(rows.batch(), picked, 0, picked.length);
    }

    private Batch labelled(Batch rows, ChangeType type) {
        List<Vector> vectors = new ArrayList<>(rows.columns());
        vectors.add(Vector.repeat(StringType.STRING, type.text(), rows.size()));
        return new Batch(schema, rows.size(), vectors);
    }
}
