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

/** Works out which rows of a version an operation takes away. It is asked again after each lost race. */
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

        /** The files that leave the table for good. */
        public List<DataFile> dropped() {
            Set<String> kept = new HashSet<>();
            withNewVectors.forEach(file -> kept.add(file.path()));
            return removed.stream().filter(file -> !kept.contains(file.path())).toList();
        }
    }

    /** Plans for a version, and tells the commit what the plan relies on. */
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

    /** The rows that meet a condition. */
    static Replacement where(Expression condition, Transaction transaction, Resources resources) {
        // Rows that were copied under one schema would lose a column that a later one has.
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

    /** The partitions that these files are in. */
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

    // Writers spell one value in several ways, so each is parsed and spelled again.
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
