package dev.silt.table.scan;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.eval.GeneratedFilters;
import dev.silt.columnar.eval.Pruner;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.log.FileSink;
import dev.silt.table.model.DataFile;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Prunes files for a filter, by their partition values and statistics. Thread-safe. */
final class FilePruner {
    private final TableColumns columns;
    private final ColumnBounds bounds;
    private final Evaluator partitionFilter;
    private final StructType partitionColumns;
    private final Pruner generatedFilter;
    private final @Nullable Pruner pruner;

    /**
     * @param partitionFilter a condition on partition columns alone, which is decided exactly
     * @param rowFilter the rest of the filter
     */
    FilePruner(TableColumns columns, ColumnBounds bounds, Expression partitionFilter, Expression rowFilter) {
        this.columns = columns;
        this.bounds = bounds;
        StructType schema = columns.schema();
        this.partitionFilter = Evaluator.bindCondition(partitionFilter, schema);
        partitionColumns = columns.narrowed(this.partitionFilter.columns());
        boolean filtersRows = !rowFilter.equals(Expressions.TRUE);
        pruner = filtersRows ? Pruner.bind(rowFilter, schema) : null;
        generatedFilter = Pruner.bind(
                filtersRows
                        ? GeneratedFilters.implied(rowFilter, columns.partitionFormulas(), schema)
                        : Expressions.TRUE,
                schema);
    }

    /** As {@link FileSink#partitions}. */
    @Nullable
    Predicate<Map<String, @Nullable String>> partitions() {
        return partitionColumns.length() == 0 && generatedFilter.columns().isEmpty()
                ? null
                : values -> partitionMightMatch(fileIn(values));
    }

    /** A placeholder file that has only partition values. */
    static DataFile fileIn(Map<String, @Nullable String> partition) {
        return DataFile.of("", partition, 0, 0, null);
    }

    /** Whether a file's partition values meet the condition on them, and what the rest of the filter implies for them. */
    boolean partitionMightMatch(DataFile file) {
        return partitionMatches(file) && generatedFilter.mightMatch(path -> bounds.ofPartition(file, path));
    }

    boolean usesStatistics() {
        return pruner != null;
    }

    boolean statisticsMightMatch(DataFile file) {
        return pruner == null || pruner.mightMatch(bounds.of(file));
    }

    boolean partitionMatches(DataFile file) {
        List<Vector> values = new ArrayList<>();
        for (StructField column : partitionColumns.fields()) {
            values.add(Vector.repeat(column.getDataType(), columns.partitionValue(file, column), 1));
        }
        return partitionFilter.matches(new Batch(partitionColumns, 1, values)).length > 0;
    }
}
