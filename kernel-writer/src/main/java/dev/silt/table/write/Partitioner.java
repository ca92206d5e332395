package dev.silt.table.write;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Grouper;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.schema.ColumnMapping;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the partition of each row, numbering partitions as they appear, and strips the partition columns. */
final class Partitioner {
    private final List<String> names;
    private final List<String> keys;
    private final int[] partitionColumns;
    private final int[] dataColumns;
    private final StructType dataSchema;
    private final int limit;
    private final Grouper grouper;
    private final List<DataType> types = new ArrayList<>();

    /** The partition values of each of the grouper's groups, as Silt serializes them. */
    private final List<Map<String, @Nullable String>> groups = new ArrayList<>();

    /**
     * The values of each partition. One group can be several partitions, if other writers serialized its values
     * differently.
     */
    private final List<Map<String, @Nullable String>> values = new ArrayList<>();

    private final Map<Map<String, @Nullable String>, Integer> numbers = new HashMap<>();

    /** Whether each group so far is the partition of the same number. */
    private boolean groupsArePartitions = true;

    Partitioner(WriteSpec spec) {
        StructType schema = spec.metadata().schema();
        StructType partitions = spec.metadata().partitionSchema();
        names = spec.metadata().partitionColumns();
        keys = new ColumnMapping(spec.metadata()).partitionKeys();
        dataSchema = spec.dataSchema();
        partitionColumns = positions(partitions, schema);
        dataColumns = positions(dataSchema, schema);
        limit = spec.maxPartitions();
        for (StructField field : partitions.fields()) {
            types.add(field.getDataType());
        }
        grouper = new Grouper(types);
    }

    StructType dataSchema() {
        return dataSchema;
    }

    /** The number of partitions seen so far. */
    int count() {
        return values.size();
    }

    /** A partition's values as the log has them. */
    Map<String, @Nullable String> values(int partition) {
        return values.get(partition);
    }

    StructVector data(Batch batch) {
        return new StructVector(dataSchema, batch.size(), columns(batch, dataColumns), null);
    }

    /**
     * The partition of each row, or null if the table has only one.
     *
     * @param origin the partition values of the file that the rows come from, or empty for new rows
     */
    int @Nullable [] partitions(Batch batch, Map<String, @Nullable String> origin) {
        if (names.isEmpty()) {
            if (values.isEmpty()) {
                values.add(Map.of());
            }
            return null;
        }
        List<Vector> columns = columns(batch, partitionColumns);
        int[] partitions = grouper.groups(columns);
        int known = groups.size();
        for (int row = 0; row < partitions.length; row++) {
            if (partitions[row] == known) {
                addGroup(batch, columns, row);
                known++;
            }
        }
        List<Spelling> spellings = otherSpellings(origin);
        groupsArePartitions &= spellings.isEmpty();
        if (groupsArePartitions) {
            while (values.size() < known) {
                addPartition(groups.get(values.size()));
            }
        } else {
            renumber(partitions, spellings);
        }
        return partitions;
    }

    /**
     * A partition value that another writer serialized as {@code text}, and that Silt would serialize as {@code own}.
     */
    private record Spelling(
            String key, @Nullable String own, @Nullable String text) {}

    private List<Spelling> otherSpellings(Map<String, @Nullable String> origin) {
        List<Spelling> spellings = new ArrayList<>();
        for (Map.Entry<String, @Nullable String> value : origin.entrySet()) {
            for (int i = 0; i < keys.size(); i++) {
                if (keys.get(i).equalsIgnoreCase(value.getKey())) {
                    String own = PartitionValues.normalized(types.get(i), value.getValue());
                    if (!Objects.equals(own, value.getValue())) {
                        spellings.add(new Spelling(keys.get(i), own, value.getValue()));
                    }
                }
            }
        }
        return spellings;
    }

    /** Replaces each row's group number with its partition number. An unchanged value keeps its original text. */
    private void renumber(int[] rows, List<Spelling> spellings) {
        int[] partitionOfGroup = new int[groups.size()];
        Arrays.fill(partitionOfGroup, -1);
        for (int row = 0; row < rows.length; row++) {
            int group = rows[row];
            if (partitionOfGroup[group] < 0) {
                Map<String, @Nullable String> texts = new LinkedHashMap<>(groups.get(group));
                for (Spelling spelling : spellings) {
                    texts.replace(spelling.key(), spelling.own(), spelling.text());
                }
                partitionOfGroup[group] = number(texts);
            }
            rows[row] = partitionOfGroup[group];
        }
    }

    private int number(Map<String, @Nullable String> texts) {
        Integer known = numbers.get(texts);
        return known == null ? addPartition(texts) : known;
    }

    private int addPartition(Map<String, @Nullable String> texts) {
        numbers.putIfAbsent(texts, values.size());
        values.add(texts);
        return values.size() - 1;
    }

    private void addGroup(Batch batch, List<Vector> columns, int row) {
        if (groups.size() == limit) {
            throw new RowsRefusedException(
                    "This write touches more than " + limit + " partitions of " + String.join(", ", names)
                            + ", which makes many small files and slow queries. Partition by a coarser column, and sort or Z-order by this one instead;"
                            + " or raise the table property " + WriteSpec.MAX_PARTITIONS + ".",
                    null);
        }
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            try {
                texts.put(
                        keys.get(i),
                        PartitionValues.toText(
                                columns.get(i).type(), columns.get(i).get(row)));
            } catch (SiltException e) {
                throw new BadRowException(
                        batch.describe(row),
                        names.get(i),
                        String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
            }
        }
        groups.add(texts);
    }

    private static int[] positions(StructType fields, StructType schema) {
        int[] positions = new int[fields.length()];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = schema.indexOf(fields.at(i).getName());
        }
        return positions;
    }

    private static List<Vector> columns(Batch batch, int[] positions) {
        List<Vector> columns = new ArrayList<>(positions.length);
        for (int position : positions) {
            columns.add(batch.column(position));
        }
        return columns;
    }
}
