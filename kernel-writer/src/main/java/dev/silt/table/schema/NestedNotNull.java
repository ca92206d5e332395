package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/**
 * NOT NULL inside an array's elements or a map's entries. Spark cannot check it, and will not alter a table that has
 * it.
 */
public final class NestedNotNull {
    private NestedNotNull() {}

    /**
     * Refuses a change of schema that adds such a constraint. Those that a table has already may stay.
     *
     * @throws SiltException naming the field
     */
    public static void requireNoneAdded(StructType before, StructType after) {
        List<String> old = paths(before);
        List<String> now = paths(after);
        // They are counted, since a renamed field has a new path.
        if (now.size() > old.size()) {
            now.removeAll(old);
            throw new InvalidCallException(
                    "\"" + now.get(0) + "\" is NOT NULL inside an array or a map. Spark cannot check"
                            + " that, and would refuse to alter the table. Make it nullable.");
        }
    }

    private static List<String> paths(StructType schema) {
        List<String> paths = new ArrayList<>();
        find(schema, "", false, paths);
        return paths;
    }

    private static void find(DataType type, String path, boolean inCollection, List<String> found) {
        if (type instanceof StructType struct) {
            for (StructField field : struct.fields()) {
                String inner = path.isEmpty() ? field.getName() : path + "." + field.getName();
                visit(field.getDataType(), inner, inCollection && !field.isNullable(), inCollection, found);
            }
        } else if (type instanceof ArrayType array) {
            visit(array.getElementType(), path + ".element", inCollection && !array.containsNull(), true, found);
        } else if (type instanceof MapType map) {
            find(map.getKeyType(), path + ".key", true, found);
            visit(map.getValueType(), path + ".value", inCollection && !map.isValueContainsNull(), true, found);
        }
    }

    private static void visit(DataType type, String path, boolean refused, boolean inCollection, List<String> found) {
        if (refused) {
            found.add(path);
        }
        find(type, path, inCollection, found);
    }
}
