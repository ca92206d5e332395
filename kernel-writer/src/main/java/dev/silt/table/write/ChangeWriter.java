package dev.silt.table.write;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.ChangeType;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.HiddenColumns;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one commit's change data files, under {@code _change_data}. Closing it before {@link #finish} deletes them.
 */
public final class ChangeWriter implements AutoCloseable {
    private final TableMetadata table;
    private final StructType schema;
    private final Storage storage;
    private final Resources resources;
    private final TableWriter writer;

    public ChangeWriter(TableMetadata table, Storage storage, Resources resources) {
        TableMetadata changes = HiddenColumns.withChangeType(table);
        this.table = table;
        this.schema = changes.schema();
        this.storage = storage;
        this.resources = resources;
        this.writer = new TableWriter(WriteSpec.of(changes).withOrder(List.of()), storage, resources);
    }

    /** The {@code cdc} actions for the files that {@link #finish} returned. */
    public static List<ChangeFile> actions(List<DataFile> files) {
        return files.stream()
                .map(file -> new ChangeFile(file.path(), file.partitionValues(), file.size(), Map.of()))
                .toList();
    }

    /** Adds rows that start with the table's columns. */
    public void write(Batch rows, ChangeType type) {
        write(rows, type, Map.of());
    }

    /**
     * Adds rows from a file with the partition values {@code origin}, as {@link TableWriter#write(Batch, Map)} does.
     */
    public void write(Batch rows, ChangeType type, Map<String, @Nullable String> origin) {
        List<Vector> columns = new ArrayList<>(rows.columns().subList(0, schema.length() - 1));
        columns.add(Vector.repeat(StringType.STRING, type.text(), rows.size()));
        writer.write(new Batch(schema, rows.size(), columns), origin);
    }

    /** Adds the live rows of data files that meet a condition. */
    public void copy(List<DataFile> files, Expression condition, ChangeType type) {
        try (ReadAhead<FileRows> reader = new TableScan(table, storage, null, condition).read(files, resources)) {
            for (FileRows rows = reader.next(); rows != null; rows = reader.next()) {
                write(rows.batch(), type, rows.file().partitionValues());
            }
        }
    }

    public List<DataFile> finish() {
        return writer.finish();
    }

    @Override
    public void close() {
        writer.close();
    }
}
