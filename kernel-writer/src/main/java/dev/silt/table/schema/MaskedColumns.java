package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the masks in a schema. Each is in the metadata of its field, so it follows a rename or a clone. */
public final class MaskedColumns {
    /** The key, in a field's metadata, of its kind of mask or its SQL expression. */
    public static final String MASK = InputSchemas.MASK;

    /** The key, in a hashed field's metadata, of a value that tells whether a mask key is the right one. */
    public static final String KEY_CHECK = "silt.mask.keyCheck";

    private MaskedColumns() {}

    /** Whether any field has a mask. For a table without masks this is only a search of the schema's JSON. */
    public static boolean any(TableMetadata table) {
        return table.schemaJson().contains(MASK) && !of(table.schema()).isEmpty();
    }

    /** The mask of a field as it is stored, or null. */
    public static @Nullable String mask(StructField field) {
        return field.getMetadata().get(MASK) instanceof String text ? text : null;
    }

    /** The masked fields at any depth. */
    public static Map<ColumnPath, StructField> of(StructType schema) {
        Map<ColumnPath, StructField> fields = allFields(schema);
        fields.values().removeIf(field -> mask(field) == null);
        return fields;
    }

    /**
     * All fields at any depth, by case-insensitive path. A path enters arrays and maps through {@code element},
     * {@code key} and {@code value}.
     */
    public static Map<ColumnPath, StructField> allFields(StructType schema) {
        Map<ColumnPath, StructField> fields = new TreeMap<>(
                Comparator.comparing(path -> String.join("\0", path.names()), String.CASE_INSENSITIVE_ORDER));
        collect(schema, ColumnPath.of(), fields);
        return fields;
    }

    /** Whether two fields have the same mask with the same key, or both have none. */
    public static boolean isSameMask(StructField one, StructField other) {
        return Objects.equals(mask(one), mask(other))
                && Objects.equals(
                        one.getMetadata().get(KEY_CHECK), other.getMetadata().get(KEY_CHECK));
    }

    /**
     * A column that is masked in {@code masked}, and that {@code other} lacks or does not mask in the same way; or
     * null.
     */
    public static @Nullable ColumnPath firstMissing(TableMetadata masked, TableMetadata other) {
        if (!any(masked)) {
            return null;
        }
        Map<ColumnPath, StructField> others = of(other.schema());
        for (Map.Entry<ColumnPath, StructField> column : of(masked.schema()).entrySet()) {
            StructField field = others.get(column.getKey());
            if (field == null || !isSameMask(field, column.getValue())) {
                return column.getKey();
            }
        }
        return null;
    }

    /**
     * Refuses an operation, such as "restore", that would give a table the files and columns of one without its masks.
     */
    public static void requireKept(TableMetadata table, TableMetadata next, String operation) {
        ColumnPath lost = firstMissing(table, next);
        if (lost != null) {
            throw new InvalidCallException("The " + operation + " would take away the mask of column \"" + lost
                    + "\". Write the rows to the table instead, which masks them.");
        }
    }

    /** Refuses a masked table on behalf of a writer that cannot mask. */
    public static void refuse(TableMetadata table, String writer, String location) {
        if (any(table)) {
            throw new UnsupportedFeatureException(writer + " cannot write to " + location + ", which has masks on "
                    + of(table.schema()).keySet() + ". Write to a table without masks, and sync that to this one.");
        }
    }

    private static void collect(DataType type, ColumnPath path, Map<ColumnPath, StructField> fields) {
        if (type instanceof StructType struct) {
            for (StructField field : struct.fields()) {
                fields.put(path.child(field.getName()), field);
                collect(field.getDataType(), path.child(field.getName()), fields);
            }
        } else if (type instanceof ArrayType array) {
            collect(array.getElementType(), path.child("element"), fields);
        } else if (type instanceof MapType map) {
            collect(map.getKeyType(), path.child("key"), fields);
            collect(map.getValueType(), path.child("value"), fields);
        }
    }
}
