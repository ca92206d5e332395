package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.rows.InputSchemas;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The inferred type of a column: the value kinds and nested fields found in all chunks so far. The root is the row. */
final class InferredColumn {
    /**
     * A nested object with more distinct keys than this is probably a map, so it is kept as JSON text, not as a struct.
     */
    static final int NESTED_FIELDS = 500;

    private final String name;
    private final Map<String, InferredColumn> fields = new LinkedHashMap<>();
    private @Nullable InferredColumn elements;
    /** The {@link ValueKinds} flags of all values. */
    private int seen;

    private boolean inHeader;
    /** The error for the first ambiguous value, such as 01/02/2024. It is thrown unless the column becomes a string. */
    private @Nullable BadRowException ambiguity;

    InferredColumn(String name) {
        this.name = name;
    }

    /** Normalizes a column name for comparison, since Delta's column names are case-insensitive. */
    static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    static Map<String, StructField> fieldsByKey(StructType struct) {
        Map<String, StructField> byKey = new LinkedHashMap<>();
        struct.fields().forEach(field -> byKey.put(key(field.getName()), field));
        return byKey;
    }

    Set<String> keys() {
        return fields.keySet();
    }

    /** The number of leaf columns in this shape. */
    long columns() {
        long count = 0;
        if (!isAlwaysText(seen)) {
            count += elements == null ? 0 : elements.columns();
            for (InferredColumn field : fields.values()) {
                count += field.columns();
            }
        }
        return Math.max(1, count);
    }

    InferredColumn field(String fieldName) {
        return fields.computeIfAbsent(key(fieldName), key -> new InferredColumn(fieldName));
    }

    /** Adds a column that a CSV header names. Unlike a JSON key, it is a column even if it has no value. */
    void headerField(String fieldName) {
        field(fieldName).inHeader = true;
    }

    InferredColumn elements() {
        if (elements == null) {
            elements = new InferredColumn("");
        }
        return elements;
    }

    /** Merges a chunk's findings into this shape, and copies the combined flags back to {@code cells}. */
    void mergeWith(Cells cells) {
        seen |= cells.seen;
        ambiguity = ambiguity == null ? cells.ambiguity : ambiguity;
        if (!isAlwaysText(seen)) {
            for (Cells field : cells.fields()) {
                field(field.name).mergeWith(field);
            }
            if (cells.hasElements()) {
                elements().mergeWith(cells.elements());
            }
        }
        if (cells.declared == null && (seen & ValueKinds.OBJECT) != 0 && fields.size() > NESTED_FIELDS) {
            seen |= ValueKinds.TEXT;
        }
        cells.seen = seen;
    }

    /** Whether a column with these flags is text whatever else it holds. */
    static boolean isAlwaysText(int flags) {
        int values = flags & ~ValueKinds.NULL_WORD;
        return values != 0
                && values != ValueKinds.NOT_FINITE
                && values != ValueKinds.OBJECT
                && values != ValueKinds.ARRAY
                && scalarType(values) instanceof StringType;
    }

    /** The columns that were seen, with the names and types of those that are in {@code target}. */
    StructType schema(@Nullable StructType target) {
        Map<String, StructField> known = target == null ? Map.of() : fieldsByKey(target);
        List<StructField> columns = new ArrayList<>();
        for (String key : fields.keySet()) {
            columns.add(column(key, known.get(key)));
        }
        return new StructType(columns);
    }

    /** The type of a column that is not nested and has only values with these flags, null words aside. */
    static DataType scalarType(int flags) {
        int values = flags & ~ValueKinds.NULL_WORD;
        if (only(values, ValueKinds.BOOLEAN)) {
            return BooleanType.BOOLEAN;
        }
        if (only(values, ValueKinds.WHOLE | ValueKinds.LARGE_WHOLE)) {
            return LongType.LONG;
        }
        if (only(values, ValueKinds.WHOLE | ValueKinds.FRACTION | ValueKinds.NOT_FINITE | ValueKinds.UNCLEAR_NUMBER)
                && values != ValueKinds.NOT_FINITE) {
            return DoubleType.DOUBLE;
        }
        if (only(values, ValueKinds.DATE)) {
            return DateType.DATE;
        }
        return only(values, ValueKinds.DATE | ValueKinds.TIMESTAMP | ValueKinds.UNCLEAR_DATE)
                ? TimestampType.TIMESTAMP
                : StringType.STRING;
    }

    private static boolean only(int flags, int allowed) {
        return flags != 0 && (flags & ~allowed) == 0;
    }

    private StructField column(String key, @Nullable StructField known) {
        InferredColumn field = fields.getOrDefault(key, new InferredColumn(key));
        if (known == null && field.seen == 0 && !field.inHeader) {
            return InputSchemas.untyped(field.name);
        }
        return known == null
                ? new StructField(field.name, field.inferredType(), true)
                : new StructField(known.getName(), field.declaredType(known.getDataType()), true);
    }

    /**
     * The table's type, plus any new fields, and minus the fields that no object has, so that a merge keeps their
     * values. Every part is nullable, since the table checks NOT NULL itself.
     */
    private DataType declaredType(DataType declared) {
        if (declared instanceof StructType struct) {
            Map<String, StructField> known = fieldsByKey(struct);
            Set<String> keys = new LinkedHashSet<>(known.keySet());
            if ((seen & ValueKinds.OBJECT) != 0) {
                keys.retainAll(fields.keySet());
            }
            keys.addAll(fields.keySet());
            return new StructType(
                    keys.stream().map(key -> column(key, known.get(key))).toList());
        }
        if (declared instanceof MapType map) {
            return new MapType(
                    elements().field("key").declaredType(map.getKeyType()),
                    elements().field("value").declaredType(map.getValueType()),
                    true);
        }
        return declared instanceof ArrayType array
                ? new ArrayType(elements().declaredType(array.getElementType()), true)
                : declared;
    }

    private DataType inferredType() {
        int values = seen & ~ValueKinds.NULL_WORD;
        if (values == ValueKinds.OBJECT && !fields.isEmpty()) {
            return schema(null);
        }
        if (values == ValueKinds.ARRAY) {
            return new ArrayType(elements().inferredType(), true);
        }
        DataType type = scalarType(seen);
        if (ambiguity != null && !(type instanceof StringType)) {
            throw ambiguity;
        }
        return type;
    }
}
