package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schema of a record class. */
public final class RecordSchema {
    private final Deque<Class<?>> enclosing = new ArrayDeque<>();

    private RecordSchema() {}

    /** One column for each component, named as it is. A primitive at the top level is NOT NULL. */
    public static StructType of(Class<? extends Record> type) {
        return of(type, null);
    }

    /** The same, but with the name and type of {@code target}'s column wherever one matches. */
    static StructType of(Class<?> type, @Nullable StructType target) {
        RecordClass record = RecordClass.of(type);
        Match last = record.lastMatch;
        if (last == null || !Objects.equals(last.target(), target)) {
            last = new Match(target, new RecordSchema().struct(type, target));
            record.lastMatch = last;
        }
        return last.schema();
    }

    /** The schema for one target. A service asks for the same one with every few records. */
    record Match(@Nullable StructType target, StructType schema) {}

    private StructType struct(Class<?> type, @Nullable StructType target) {
        if (enclosing.contains(type)) {
            throw new InvalidCallException(
                    "The record " + type.getSimpleName() + " contains itself, which no schema can describe.");
        }
        RecordClass record = RecordClass.of(type);
        // Spark cannot uphold NOT NULL inside arrays, maps or nullable structs.
        boolean top = enclosing.isEmpty();
        enclosing.push(type);
        int[] matches = Names.match(record.names, target == null ? List.of() : target.fieldNames());
        List<StructField> fields = new ArrayList<>();
        for (int i = 0; i < matches.length; i++) {
            RecordClass.Component component = record.components.get(i);
            StructField column = target == null || matches[i] == Names.NONE ? null : target.at(matches[i]);
            DataType dataType = type(component.declared, column == null ? null : column.getDataType());
            if (dataType == null) {
                throw new InvalidCallException(
                        type.getSimpleName() + "." + component.name + " is a " + component.declared.getTypeName()
                                + ", which has no Delta type. Use primitives, strings, decimals, java.time values, enums, UUIDs,"
                                + " byte arrays, records, or collections, maps and Optionals of these.");
            }
            fields.add(new StructField(
                    column == null ? component.name : column.getName(),
                    dataType,
                    !(top && component.raw.isPrimitive())));
        }
        enclosing.pop();
        return new StructType(fields);
    }

    private @Nullable DataType type(Type declared, @Nullable DataType target) {
        Class<?> raw = JavaTypes.raw(declared);
        if (raw == Optional.class) {
            return type(JavaTypes.argument(declared, 0), target);
        }
        if (raw.isRecord()) {
            return struct(raw, target instanceof StructType struct ? struct : null);
        }
        if (JavaTypes.isList(raw)) {
            DataType element = type(
                    JavaTypes.argument(declared, 0), target instanceof ArrayType array ? array.getElementType() : null);
            return element == null ? null : new ArrayType(element, true);
        }
        if (Map.class.isAssignableFrom(raw)) {
            MapType map = target instanceof MapType targetMap ? targetMap : null;
            DataType key = type(JavaTypes.argument(declared, 0), map == null ? null : map.getKeyType());
            DataType value = type(JavaTypes.argument(declared, 1), map == null ? null : map.getValueType());
            return key == null || value == null ? null : new MapType(key, value, true);
        }
        DataType scalar = JavaTypes.scalar(raw);
        return scalar == null || target == null ? scalar : target;
    }
}
