package dev.silt.table.scan;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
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

/** The changed rows of one commit, with the table's columns and {@code _change_type}. */
public final class ChangeReader implements AutoCloseable {
    private final TableLog log;
    private final Resources resources;
    private final long version;
    private final TableMetadata table;
    private final StructType schema;
    private final Deque<Part> parts = new ArrayDeque<>();
    private @Nullable ReadAhead<FileRows> reader;
    private @Nullable DeletedRows gone;

    /**
     * Files whose live rows are changes.
     *
     * @param type null for change files, which say it for each row
     * @param other the same file with the deletion vector that it has on the other side of the commit; only the rows which that deletes have changed
     */
    private record Part(
            List<DataFile> files,
            @Nullable ChangeType type,
            @Nullable DataFile other) {}

    /** Reads the rows as {@code table} has them, whatever the metadata was at the commit. */
    public ChangeReader(TableLog log, LogEntry entry, TableMetadata table, Resources resources) {
        this.log = log;
        this.resources = resources;
        this.version = entry.version();
        this.table = table;
        this.schema = HiddenColumns.withChangeType(table).schema();
        List<DataFile> changeFiles = entry.actions(ChangeFile.class).stream()
                .map(file -> DataFile.of(file.storagePath(), file.partitionValues(), file.size(), 0, null))
                .toList();
        if (!changeFiles.isEmpty()) {
            parts.add(new Part(changeFiles, null, null));
        } else if (!isMergeWithoutEffect(entry.info())) {
            planFromDataFiles(entry);
        }
    }

    /** The next rows, or null at the end. */
    public @Nullable Batch next() {
        for (; !parts.isEmpty(); parts.remove()) {
            Part part = parts.element();
            if (reader == null) {
                gone = part.other == null ? null : DeletedRows.of(part.other, log.storage());
                TableMetadata stored = part.type == null ? HiddenColumns.withChangeType(table) : table;
                reader = new TableScan(stored, log.storage()).read(part.files, resources);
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

    // Spark rewrites files for such a merge, and leaves only its metrics to say that no row changed.
    private static boolean isMergeWithoutEffect(CommitInfo info) {
        return "MERGE".equals(info.operation())
                && Stream.of("Inserted", "Updated", "Deleted")
                        .allMatch(rows -> "0".equals(info.metrics().get("numTargetRows" + rows)));
    }

    private void planFromDataFiles(LogEntry entry) {
        Map<String, DataFile> added = new LinkedHashMap<>();
        entry.actions(DataFile.class).stream()
                .filter(DataFile::dataChange)
                .forEach(file -> added.put(file.key().path(), file));
        List<DataFile> deleted = new ArrayList<>();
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
        parts.addFirst(new Part(deleted, ChangeType.DELETE, null));
        parts.addLast(new Part(List.copyOf(added.values()), ChangeType.INSERT, null));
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
                // An old writer's tombstone does not describe its file, but the version before does.
                Set<FileKey> keys = removed.stream().map(RemovedFile::key).collect(Collectors.toSet());
                return log.at(version - 1).files().stream()
                        .filter(live -> keys.contains(live.key()))
                        .toList();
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
        List<Vector> columns = new ArrayList<>(rows.columns());
        columns.add(Vector.repeat(StringType.STRING, type.text(), rows.size()));
        return new Batch(schema, rows.size(), columns);
    }
}
