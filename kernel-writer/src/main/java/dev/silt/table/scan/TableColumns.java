package dev.silt.table.scan;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps a table's logical column names to the physical names in its files, statistics and partition values. */
final class TableColumns {

    private final StructType schema;
    private final Map<String, StructField> partitions = new LinkedHashMap<>();
    private final ColumnMapping mapping;

    TableColumns(TableMetadata metadata) {
        schema = metadata.schema();
        metadata.partitionSchema().fields().forEach(field -> partitions.put(field.getName(), field));
        mapping = new ColumnMapping(metadata);
    }

    StructType schema() {
        return schema;
    }

    boolean isPartition(ColumnPath path) {
        return partitions.containsKey(path.names().get(0));
    }

    /** The fields along a path that is spelled as in the schema. */
    List<StructField> fields(ColumnPath path) {
        List<StructField> fields = new ArrayList<>();
        DataType type = schema;
        for (String name : path.names()) {
            StructField field = ((StructType) type).get(name);
            fields.add(field);
            type = field.getDataType();
        }
        return fields;
    }

    @Nullable
    Object partitionValue(DataFile file, StructField column) {
        String name = storedName(column);
        for (Map.Entry<String, @Nullable String> entry : file.partitionValues().entrySet()) {
            if (entry.getKey().equalsIgnoreCase(name)) {
                return PartitionValues.fromText(column.getDataType(), entry.getValue());
            }
        }
        return null;
    }

    /** The generation expressions of the generated partition columns, by name. */
    Map<String, Expression> partitionFormulas() {
        Map<String, Expression> formulas = new LinkedHashMap<>();
        for (StructField column : partitions.values()) {
            String formula = GeneratedColumns.formula(column);
            try {
                if (formula != null) {
                    formulas.put(column.getName(), Sql.expression(formula));
                }
            } catch (SiltException notUnderstood) {
                // The expression only helps pruning, so a table can still be read if Silt cannot parse it.
            }
        }
        return formulas;
    }

    /** The schema with only these columns, and the structs around them. */
    StructType narrowed(Collection<ColumnPath> paths) {
        return narrow(schema, paths, 0);
    }

    String storedName(StructField field) {
        return mapping.storedName(field);
    }

    /** These columns with their physical names. */
    StructType stored(StructType columns) {
        return mapping.forReading(columns);
    }

    private static StructType narrow(StructType struct, Collection<ColumnPath> paths, int depth) {
        Map<String, List<ColumnPath>> byField = new HashMap<>();
        for (ColumnPath path : paths) {
            byField.computeIfAbsent(path.names().get(depth), name -> new ArrayList<>())
                    .add(path);
        }
        List<StructField> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
            List<ColumnPath> inside = byField.get(field.getName());
            if (inside == null) {
                continue;
            }
            boolean whole = inside.stream().anyMatch(path -> path.names().size() == depth + 1);
            fields.add(whole ? field : field.withDataType(narrow((StructType) field.getDataType(), inside, depth + 1)));
        }
        return new StructType(fields);
    }
}
