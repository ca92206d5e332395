package dev.silt.table.dml;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Plans which rows of a snapshot an operation removes or replaces. It is called again when a conflict forces a new
 * plan.
 */
public interface Replacement {
    /**
     * The change to a version's files.
     *
     * @param removed the files that leave the table, or that are replaced by one of {@code withNewVectors}
     * @param written the new files, with the rows that were copied, updated or inserted
     * @param withNewVectors files of the table, each with a new deletion vector
     */
    record Plan(List<DataFile> removed, List<DataFile> written, List<DataFile> withNewVectors, RowCounts rows) {
        public static final Plan NOTHING = removing(List.of());

        static Plan removing(List<DataFile> files) {
            return new Plan(files, List.of(), List.of(), RowCounts.NONE);
        }

        /** The removed files that are not added back with a new deletion vector. */
        public List<DataFile> dropped() {
            Set<String> kept = new HashSet<>();
            withNewVectors.forEach(file -> kept.add(file.path()));
            return removed.stream().filter(file -> !kept.contains(file.path())).toList();
        }
    }

    /** Plans against a snapshot, and records in {@code commit} what was read, for conflict detection. */
    Plan plan(TableState state, Commit commit);

    static Replacement nothing() {
        return (state, commit) -> Plan.NOTHING;
    }

    static Replacement everything() {
        return (state, commit) -> {
            DeletedKeys.forget(commit, state);
            return partitions(values -> true).plan(state, commit);
        };
    }

    /** Deletes the rows that meet a condition. */
    static Replacement where(Expression condition, Transaction transaction, Resources resources) {
        // Keep one editor per metadata, since files rewritten under an older schema would lack the columns added since.
        Map<TableMetadata, RowEditor> editors = new HashMap<>();
        return (state, commit) -> editors.computeIfAbsent(
                        state.metadata(),
                        metadata -> new RowEditor(
                                FilteredChange.delete(
                                        condition, metadata, transaction.log().storage()),
                                metadata,
                                transaction,
                                resources))
                .plan(state, commit);
    }

    /** Removes every partition that one of these files is in, as a dynamic partition overwrite does. */
    static Replacement partitionsOf(List<DataFile> files, TableMetadata metadata) {
        StructType columns = new ColumnMapping(metadata).forReading(metadata.partitionSchema());
        Set<List<@Nullable String>> partitions = new HashSet<>();
        files.forEach(file -> partitions.add(partition(file.partitionValues(), columns)));
        return partitions(values -> partitions.contains(partition(values, columns)));
    }

    private static Replacement partitions(Predicate<Map<String, @Nullable String>> partitions) {
        Predicate<DataFile> replaced = file -> partitions.test(file.partitionValues());
        return (state, commit) -> {
            commit.conflictIfAdded(added -> added.stream().anyMatch(replaced));
            return Plan.removing(state.filesWhere(partitions, replaced));
        };
    }

    // Writers serialize the same partition value in different ways, so normalize each before comparing.
    private static List<@Nullable String> partition(Map<String, @Nullable String> stored, StructType columns) {
        Map<String, @Nullable String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        texts.putAll(stored);
        List<@Nullable String> values = new ArrayList<>();
        for (StructField column : columns.fields()) {
            DataType type = column.getDataType();
            values.add(PartitionValues.normalized(type, texts.get(column.getName())));
        }
        return values;
    }
}
