package dev.silt.table.scan;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.StructField;
import java.util.List;
import java.util.function.Function;

/** Gives the bounds of each file's columns, by logical name, from its partition values and statistics. Thread-safe. */
public final class ColumnBounds {
    private final TableColumns columns;

    public ColumnBounds(TableMetadata metadata) {
        this(new TableColumns(metadata));
    }

    ColumnBounds(TableColumns columns) {
        this.columns = columns;
    }

    public boolean isPartition(ColumnPath path) {
        return columns.isPartition(path);
    }

    /** The bounds of a file's columns, from its partition values and its statistics. */
    public Function<ColumnPath, Bounds> of(DataFile file) {
        LogStatistics statistics = new LogStatistics(file);
        return path -> {
            if (columns.isPartition(path)) {
                return ofPartition(file, path);
            }
            List<StructField> fields = columns.fields(path);
            return statistics.bounds(fields.stream().map(columns::storedName).toList(), fields.get(fields.size() - 1));
        };
    }

    /** What a file's partition values alone tell of a column. */
    Bounds ofPartition(DataFile file, ColumnPath path) {
        return columns.isPartition(path)
                ? Bounds.exactly(
                        columns.partitionValue(file, columns.fields(path).get(0)))
                : Bounds.UNKNOWN;
    }
}
