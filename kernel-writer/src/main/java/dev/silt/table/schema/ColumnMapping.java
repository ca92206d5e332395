package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Types;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Delta's column mapping: the physical names and field ids that columns have in data files, statistics and partition
 * values. A rename does not change them.
 */
public final class ColumnMapping {
    public static final String MAX_ID = "delta.columnMapping.maxColumnId";
    static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
    static final String ID = "delta.columnMapping.id";

    private static final String NESTED_IDS = "delta.columnMapping.nested.ids";

    private final TableMetadata table;
    private final String mode;

    public ColumnMapping(TableMetadata table) {
        this.table = table;
        this.mode = table.properties().columnMappingMode();
    }

    public boolean isOn() {
        return !mode.equals("none");
    }

    /** The field's physical name, which is its logical name if column mapping is off. */
    public String storedName(StructField field) {
        return isOn() && field.getMetadata().get(PHYSICAL_NAME) instanceof String name ? name : field.getName();
    }

    /** The physical path of a logical one, ignoring case. A path that the schema lacks is returned unchanged. */
    public ColumnPath storedPath(ColumnPath path) {
        if (!isOn()) {
            return path;
        }
        List<String> names = new ArrayList<>();
        DataType type = table.schema();
        for (String name : path.names()) {
            if (!(type instanceof StructType struct) || SchemaRules.indexOf(struct, name) < 0) {
                return path;
            }
            StructField field = SchemaRules.column(struct, name);
            names.add(storedName(field));
            type = field.getDataType();
        }
        return new ColumnPath(names);
    }

    /** The logical path of a physical one, or null if the schema has no such column. */
    public @Nullable ColumnPath columnAt(List<String> storedNames) {
        List<String> names = new ArrayList<>();
        DataType type = table.schema();
        for (String name : storedNames) {
            List<StructField> fields = type instanceof StructType struct ? struct.fields() : List.of();
            StructField field = fields.stream()
                    .filter(each -> storedName(each).equalsIgnoreCase(name))
                    .findFirst()
                    .orElse(null);
            if (field == null) {
                return null;
            }
            names.add(field.getName());
            type = field.getDataType();
        }
        return new ColumnPath(names);
    }

    /** The keys of a file's partition values, in the order of partitioning. */
    public List<String> partitionKeys() {
        return isOn()
                ? table.partitionSchema().fields().stream()
                        .map(this::storedName)
                        .toList()
                : table.partitionColumns();
    }

    /** The physical schema with which to read these columns. It has field ids only in {@code id} mode. */
    public StructType forReading(StructType columns) {
        return stored(columns, mode.equals("id"));
    }

    /** The physical schema, with field ids, with which to write these columns. */
    public StructType forWriting(StructType columns) {
        return isOn() ? stored(columns, true) : columns;
    }

    private StructType stored(StructType columns, boolean withIds) {
        return SchemaEdits.mapFields(columns, field -> {
            FieldMetadata.Builder metadata = FieldMetadata.builder();
            if (withIds && field.getMetadata().get(ID) instanceof Number id) {
                metadata.putLong(WriteSchema.FIELD_ID, id.longValue());
            }
            if (withIds && field.getMetadata().get(NESTED_IDS) instanceof FieldMetadata ids) {
                metadata.putFieldMetadata(WriteSchema.NESTED_IDS, ids);
            }
            return new StructField(storedName(field), field.getDataType(), field.isNullable(), metadata.build());
        });
    }

    /**
     * Returns {@code after} with a physical name and an id for each new column. It refuses any change of mode in an
     * existing table except from {@code none} to {@code name}.
     */
    public static TableMetadata assign(TableMetadata before, TableMetadata after) {
        String from = before.properties().columnMappingMode();
        String to = after.properties().columnMappingMode();
        boolean isNew = before.schema().length() == 0;
        boolean turnsOn = !isNew && from.equals("none") && to.equals("name");
        if (!isNew && !turnsOn && !from.equals(to)) {
            throw new InvalidCallException("delta.columnMapping.mode cannot change from " + from + " to " + to
                    + ". In a table that exists, it can only change from none to name.");
        }
        if (to.equals("none")) {
            return after;
        }
        AtomicLong lastId = new AtomicLong(after.properties().integer(MAX_ID, 0, 0));
        StructType given = turnsOn ? stripped(after.schema()) : after.schema();
        SchemaEdits.mapFields(given, field -> {
            if (field.getMetadata().get(ID) instanceof Number id) {
                lastId.accumulateAndGet(id.longValue(), Math::max);
            }
            return field;
        });
        StructType schema = SchemaEdits.mapFields(
                given,
                field -> field.getMetadata().contains(ID)
                        ? field
                        : field.withNewMetadata(FieldMetadata.builder()
                                .fromMetadata(field.getMetadata())
                                .putLong(ID, lastId.incrementAndGet())
                                .putString(PHYSICAL_NAME, turnsOn ? field.getName() : "col-" + UUID.randomUUID())
                                .build()));
        return (Types.equal(schema, after.schema()) ? after : after.withSchema(schema))
                .withProperty(MAX_ID, lastId.toString());
    }

    /**
     * Removes physical names, field ids and type widening history, so that columns from one table can be used in
     * another.
     */
    public static StructType stripped(StructType columns) {
        return SchemaEdits.mapFields(
                columns,
                field -> field.withNewMetadata(FieldMetadata.builder()
                        .fromMetadata(field.getMetadata())
                        .remove(ID)
                        .remove(NESTED_IDS)
                        .remove(PHYSICAL_NAME)
                        .remove(TypeWidening.CHANGES)
                        .build()));
    }

    /** Whether values that were written for one field are found under the other. */
    public static boolean isSameColumn(StructField written, StructField current) {
        Object id = written.getMetadata().get(ID);
        return (id == null || id.equals(current.getMetadata().get(ID)))
                && Objects.requireNonNullElse(written.getMetadata().get(PHYSICAL_NAME), written.getName())
                        .equals(Objects.requireNonNullElse(
                                current.getMetadata().get(PHYSICAL_NAME), current.getName()));
    }
}
