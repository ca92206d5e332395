package dev.silt.compaction.rewrite;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.log.FileList;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The bins that a layout wants rewritten in one version of a table. */
public record Plan(TableState state, Layout layout, Expression filter, List<Bin> bins) {
    /** Plans the partitions that these files belong to. The list must have all the candidate files of each. */
    public static Plan of(TableState state, Layout layout, Expression filter, List<DataFile> files) {
        return new Plan(state, layout, filter, bins(layout, files));
    }

    public static List<Bin> bins(Layout layout, List<DataFile> files) {
        List<Bin> bins = new ArrayList<>();
        for (List<DataFile> partition : byPartition(files)) {
            bins.addAll(layout.plan(partition));
        }
        return bins;
    }

    /**
     * The live files that a layout considers, without the statistics that it does not need. Close the list.
     *
     * @param partitions the partitions to take, or null for all
     */
    public static FileList select(
            TableState state, Layout layout, @Nullable Predicate<Map<String, @Nullable String>> partitions) {
        return state.select(partitions, files -> {
            Map<Map<String, @Nullable String>, Boolean> verdicts = new HashMap<>();
            List<DataFile> picked = new ArrayList<>();
            for (DataFile file : files) {
                if ((partitions == null || verdicts.computeIfAbsent(file.partitionValues(), partitions::test))
                        && layout.considers(file)) {
                    long rows = new LogStatistics(file).rows();
                    picked.add(file.withStatistics(rows < 0 ? null : "{\"numRecords\":" + rows + "}"));
                }
            }
            return picked;
        });
    }

    /** The test for the partitions that meet a condition, or null if there is no condition. */
    public static @Nullable Predicate<Map<String, @Nullable String>> partitionsWhere(
            TableState state, Expression filter, Storage storage) {
        TableMetadata metadata = state.metadata();
        StructType partitions = metadata.partitionSchema();
        for (ColumnPath column :
                Evaluator.bindCondition(filter, metadata.schema()).columns()) {
            if (partitions.indexOf(column.names().get(0)) < 0) {
                throw new InvalidCallException(
                        "Files are rewritten by whole partitions, so the condition cannot use \"" + column + "\". "
                                + (partitions.length() == 0
                                        ? "The table has no partition columns."
                                        : "It can use " + partitions.fieldNames() + "."));
            }
        }
        TableScan scan = new TableScan(metadata, storage, List.of(), filter);
        return filter.equals(Expressions.TRUE) ? null : scan::partitionMatches;
    }

    public static Collection<List<DataFile>> byPartition(List<DataFile> files) {
        Map<Map<String, @Nullable String>, List<DataFile>> partitions = new LinkedHashMap<>();
        for (DataFile file : files) {
            partitions
                    .computeIfAbsent(file.partitionValues(), unused -> new ArrayList<>())
                    .add(file);
        }
        return partitions.values();
    }
}
