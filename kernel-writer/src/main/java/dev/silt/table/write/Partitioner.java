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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private final List<Map<String, @Nullable String>> values = new ArrayList<>();

    Partitioner(WriteSpec spec) {
        StructType schema = spec.metadata().schema();
        StructType partitions = spec.metadata().partitionSchema();
        names = spec.metadata().partitionColumns();
        keys = new ColumnMapping(spec.metadata()).partitionKeys();
        dataSchema = spec.dataSchema();
        partitionColumns = positions(partitions, schema);
        dataColumns = positions(dataSchema, schema);
        limit = spec.maxPartitions();
        List<DataType> types = new ArrayList<>();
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

    /** The partition of each row, or null if the table has only one. */
    int @Nullable [] partitions(Batch batch) {
        if (names.isEmpty()) {
            if (values.isEmpty()) {
                values.add(Map.of());
            }
            return null;
        }
        List<Vector> columns = columns(batch, partitionColumns);
        int[] partitions = grouper.groups(columns);
        int known = values.size();
        for (int row = 0; row < partitions.length; row++) {
            if (partitions[row] == known) {
                add(batch, columns, row);
                known++;
            }
        }
        return partitions;
    }

    private void add(Batch batch, List<Vector> columns, int row) {
        if (values.size() == limit) {
            throw new SiltException(
                    "This write touches more than " + limit + " partitions of " + String.join(", ", names)
                            + ", which makes many small files and slow queries. Partition by a coarser column, and sort or Z-order by this one instead;"
                            + " or raise the table property " + WriteSpec.MAX_PARTITIONS + ".");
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
        values.add(texts);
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
