package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Changes to a part of a schema. A path goes through arrays and maps by {@code element}, {@code key} and {@code value}.
 */
public final class SchemaEdits {
    private SchemaEdits() {}

    /** The schema with another type at a path. The empty path is the schema itself. */
    public static StructType changeType(StructType schema, List<String> path, UnaryOperator<DataType> change) {
        return (StructType) descend(schema, path, change);
    }

    /** The schema with other fields in the struct at a path. */
    public static StructType changeFields(StructType schema, List<String> path, Consumer<List<StructField>> change) {
        return changeType(schema, path, type -> {
            if (!(type instanceof StructType struct)) {
                throw new InvalidCallException("Column \"" + String.join(".", path) + "\" is "
                        + TypeNames.withArticle(type) + ", which has no fields.");
            }
            List<StructField> fields = new ArrayList<>(struct.fields());
            change.accept(fields);
            return new StructType(fields);
        });
    }

    /** The index of a field, ignoring case. Throws if there is none. */
    public static int position(List<StructField> fields, String name) {
        return fields.indexOf(SchemaRules.column(new StructType(fields), name));
    }

    /** The schema with each field at any depth changed, a struct before its own fields. */
    static StructType mapFields(StructType struct, UnaryOperator<StructField> change) {
        List<StructField> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
            StructField changed = change.apply(field);
            fields.add(
                    changed.getDataType().isNested()
                            ? changed.withDataType(mapInside(changed.getDataType(), change))
                            : changed);
        }
        return new StructType(fields);
    }

    private static DataType mapInside(DataType type, UnaryOperator<StructField> change) {
        if (type instanceof ArrayType array) {
            return new ArrayType(mapInside(array.getElementType(), change), array.containsNull());
        }
        if (type instanceof MapType map) {
            return new MapType(
                    mapInside(map.getKeyType(), change),
                    mapInside(map.getValueType(), change),
                    map.isValueContainsNull());
        }
        return type instanceof StructType struct ? mapFields(struct, change) : type;
    }

    private static DataType descend(DataType type, List<String> path, UnaryOperator<DataType> change) {
        if (path.isEmpty()) {
            return change.apply(type);
        }
        String name = path.get(0);
        List<String> rest = path.subList(1, path.size());
        if (type instanceof StructType struct) {
            List<StructField> fields = new ArrayList<>(struct.fields());
            int index = position(fields, name);
            fields.set(
                    index,
                    struct.at(index).withDataType(descend(struct.at(index).getDataType(), rest, change)));
            return new StructType(fields);
        } else if (type instanceof ArrayType array && name.equalsIgnoreCase("element")) {
            return new ArrayType(descend(array.getElementType(), rest, change), array.containsNull());
        } else if (type instanceof MapType map && name.equalsIgnoreCase("key")) {
            return new MapType(descend(map.getKeyType(), rest, change), map.getValueType(), map.isValueContainsNull());
        } else if (type instanceof MapType map && name.equalsIgnoreCase("value")) {
            return new MapType(map.getKeyType(), descend(map.getValueType(), rest, change), map.isValueContainsNull());
        }
        throw new InvalidCallException("There is no \"" + name + "\" in " + TypeNames.withArticle(type)
                + ". An array has an element, and a map has a key and a value.");
    }
}
