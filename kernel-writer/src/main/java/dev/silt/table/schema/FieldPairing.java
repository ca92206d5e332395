package dev.silt.table.schema;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the struct fields of a value with those of the column that is to store it, at any depth and inside arrays and
 * maps. A cast pairs fields by position and a write pairs them by name, so a value is first cast to {@link #castType},
 * which keeps its layout, and then written.
 */
public final class FieldPairing {
    private final boolean byPosition;
    private final DataType castType;

    private @Nullable String missing;
    private @Nullable String moved;
    private boolean identical = true;

    private FieldPairing(DataType value, StructField column, boolean byPosition) {
        this.byPosition = byPosition;
        castType = pair(value, column.getDataType(), column.getName());
    }

    /** Pairs fields that have the same name, in any case. */
    public static FieldPairing byName(DataType value, StructField column) {
        return new FieldPairing(value, column, false);
    }

    /** Pairs the fields of structs that have equally many by position, and those of any others by name. */
    public static FieldPairing byPosition(DataType value, StructField column) {
        return new FieldPairing(value, column, true);
    }

    /**
     * The value's type with the name and type of each field's partner. A field without a partner, or without a cast to
     * it, stays as it is for the write to judge.
     */
    public DataType castType() {
        return castType;
    }

    /** The path of the column's first field that has no partner, or null. */
    public @Nullable String missingField() {
        return missing;
    }

    /** The path of the first field that is paired by position although its name is that of another, or null. */
    public @Nullable String movedField() {
        return moved;
    }

    /** Whether the value has exactly the column's names and types, whatever the order of its fields. */
    public boolean isIdentical() {
        return identical && missing == null;
    }

    private DataType pair(DataType from, DataType to, String path) {
        if (from instanceof StructType value && to instanceof StructType column) {
            return pairFields(value, column, path);
        } else if (from instanceof ArrayType value && to instanceof ArrayType column) {
            return new ArrayType(pair(value.getElementType(), column.getElementType(), path), true);
        } else if (from instanceof MapType value && to instanceof MapType column) {
            return new MapType(
                    pair(value.getKeyType(), column.getKeyType(), path),
                    pair(value.getValueType(), column.getValueType(), path),
                    true);
        }
        identical &= TypeNames.sql(from).equals(TypeNames.sql(to));
        return Cast.exists(from, to) ? to : from;
    }

    private StructType pairFields(StructType value, StructType column, String path) {
        boolean positional = byPosition && value.length() == column.length();
        List<StructField> fields = new ArrayList<>();
        for (StructField field : value.fields()) {
            int named = SchemaRules.indexOf(column, field.getName());
            int index = positional ? fields.size() : named;
            if (moved == null && named >= 0 && named != index) {
                moved = path + "." + column.at(named).getName();
            }
            identical &= index >= 0 && column.at(index).getName().equals(field.getName());
            StructField partner = index < 0 ? field : column.at(index);
            DataType type = pair(field.getDataType(), partner.getDataType(), path + "." + partner.getName());
            fields.add(new StructField(partner.getName(), type, true));
        }
        for (String name : column.fieldNames()) {
            if (missing == null && !positional && SchemaRules.indexOf(value, name) < 0) {
                missing = path + "." + name;
            }
        }
        return new StructType(fields);
    }
}
