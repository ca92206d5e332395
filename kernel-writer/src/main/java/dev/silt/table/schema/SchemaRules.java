package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.VoidType;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a table's schema and partition columns must satisfy. */
public final class SchemaRules {
    private int leaves;

    private SchemaRules() {}

    public static void validate(StructType schema, List<String> partitionColumns) {
        new SchemaRules().struct(schema, "", 0);
        GeneratedColumns.validate(schema);
        IdentityColumns.validate(schema, partitionColumns);
        Set<String> seen = new HashSet<>();
        for (String name : partitionColumns) {
            StructField field = column(schema, name);
            if (!Kind.of(field.getDataType()).isOrderedScalar()) {
                throw new InvalidCallException("Column \"" + name + "\" is "
                        + TypeNames.withArticle(field.getDataType()) + ", by which a table cannot be partitioned.");
            }
            if (!seen.add(field.getName())) {
                throw new InvalidCallException("The partition column \"" + name + "\" is named twice.");
            }
        }
        if (seen.size() == schema.length()) {
            throw new InvalidCallException("A table needs a column that is not a partition column.");
        }
    }

    /** The field with this name, ignoring case. Throws {@link InvalidCallException} if there is none. */
    public static StructField column(StructType schema, String name) {
        int index = indexOf(schema, name);
        if (index < 0) {
            throw new InvalidCallException("There is no column \"" + name + "\" among " + schema.fieldNames() + ".");
        }
        return schema.at(index);
    }

    /** The index of the field with this name, ignoring case, or -1. */
    public static int indexOf(StructType schema, String name) {
        int index = schema.indexOf(name);
        for (int i = 0; index < 0 && i < schema.length(); i++) {
            if (schema.at(i).getName().equalsIgnoreCase(name)) {
                index = i;
            }
        }
        return index;
    }

    public static void requireDistinctNames(StructType struct, String prefix) {
        Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : struct.fieldNames()) {
            String earlier = names.put(name, name);
            if (earlier != null) {
                throw new InvalidCallException("The columns \"" + prefix + earlier + "\" and \"" + prefix + name
                        + "\" have the same name, since Delta ignores case. Rename one of them.");
            }
        }
    }

    private void struct(StructType struct, String path, int depth) {
        if (struct.length() == 0) {
            throw new InvalidCallException(
                    path.isEmpty()
                            ? "A table needs at least one column."
                            : "Column \"" + path + "\" is a struct with no fields.");
        }
        String prefix = path.isEmpty() ? "" : path + ".";
        requireDistinctNames(struct, prefix);
        for (int i = 0; i < struct.length(); i++) {
            StructField field = struct.at(i);
            if (field.getName().isEmpty()) {
                throw new InvalidCallException(
                        "Column " + (i + 1) + (path.isEmpty() ? "" : " of \"" + path + "\"") + " has no name.");
            }
            type(field.getDataType(), prefix + field.getName(), depth);
        }
    }

    private void type(DataType type, String path, int depth) {
        if (type.isNested() && depth == Limits.NESTING_DEPTH) {
            throw new InvalidCallException(
                    "Column \"" + path + "\" is nested over the limit of " + Limits.NESTING_DEPTH + " levels.");
        }
        if (type instanceof StructType struct) {
            struct(struct, path, depth + 1);
        } else if (type instanceof ArrayType array) {
            type(array.getElementType(), path, depth + 1);
        } else if (type instanceof MapType map) {
            if (map.getKeyType() instanceof VariantType) {
                throw new InvalidCallException("The keys of \"" + path + "\" are variants, which cannot be compared.");
            }
            type(map.getKeyType(), path + ".key", depth + 1);
            type(map.getValueType(), path + ".value", depth + 1);
        } else if (type.equals(VoidType.VOID)) {
            throw new InvalidCallException("Column \"" + path
                    + "\" is an empty array or map without a type. Write, for example, CAST(array() AS ARRAY<INT>).");
        } else if (!isSupported(type)) {
            throw new UnsupportedFeatureException(
                    "Column \"" + path + "\" has the type " + type + ", which Silt cannot write.");
        } else if (++leaves > Limits.COLUMNS) {
            throw new InvalidCallException("The schema is over the limit of " + Limits.COLUMNS + " columns.");
        }
    }

    private static boolean isSupported(DataType type) {
        try {
            return Kind.of(type) != Kind.STRING || ((StringType) type).isUTF8BinaryCollated();
        } catch (UnsupportedFeatureException e) {
            return false;
        }
    }
}
