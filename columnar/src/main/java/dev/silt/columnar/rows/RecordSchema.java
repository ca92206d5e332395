package dev.silt.columnar.rows;

import dev.silt.columnar.DeltaColumn;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schema of a record class, a bean or a plain class. */
public final class RecordSchema {
    private final Deque<Class<?>> enclosing = new ArrayDeque<>();

    private RecordSchema() {}

    /**
     * The schema of a new table, with one column for each property. At the top level, a primitive and a property that
     * is annotated as not nullable are NOT NULL.
     */
    public static StructType of(Class<?> type) {
        RowFormat format = RowFormats.of(type);
        if (format != null && format.declaredType(type) instanceof StructType generated) {
            return generated;
        }
        List<StructField> fields = new ArrayList<>();
        for (StructField field : RowClass.of(type).schema(null).fields()) {
            fields.add(new StructField(field.getName(), field.getDataType(), field.isNullable()));
        }
        return new StructType(fields);
    }

    static StructType columns(Class<?> type) {
        return new RecordSchema().struct(type);
    }

    private StructType struct(Class<?> type) {
        if (enclosing.contains(type)) {
            throw new InvalidCallException("The class " + type.getSimpleName() + " contains itself, which no schema can"
                    + " describe. Leave out the property that leads back to it with @DeltaColumn(ignore = true).");
        }
        // Only top-level columns become NOT NULL, since Spark cannot enforce it inside arrays, maps or nullable
        // structs.
        boolean top = enclosing.isEmpty();
        enclosing.push(type);
        List<StructField> fields = new ArrayList<>();
        for (Property property : RowClass.of(type).properties) {
            DataType dataType = type(type, property);
            fields.add(
                    top && property.required
                            ? InputSchemas.required(property.name, dataType)
                            : new StructField(property.name, dataType, !(top && property.raw.isPrimitive())));
        }
        enclosing.pop();
        if (fields.isEmpty() && !type.isRecord()) {
            throw new InvalidCallException(type.getName() + " has no fields or getters to make columns of.");
        }
        return new StructType(fields);
    }

    private DataType type(Class<?> owner, Property property) {
        Property.Declaration declared = property.declaration;
        String place = owner.getSimpleName() + "." + declared.javaName();
        DataType type = type(declared.type());
        if (type == null) {
            throw new InvalidCallException(place + " is a " + declared.type().getTypeName()
                    + ", which has no Delta type. Use primitives, text, decimals, dates and times, enums, UUIDs, bytes,"
                    + " Variants, records, beans, or collections, maps and Optionals of these; or leave it out with"
                    + " @DeltaColumn(ignore = true).");
        }
        DeltaColumn annotation = declared.annotation();
        if (annotation == null || (annotation.precision() == 0 && annotation.scale() == 0)) {
            return type;
        }
        int precision = annotation.precision();
        int scale = annotation.scale();
        if (precision < 1 || precision > Limits.DECIMAL_DIGITS || scale < 0 || scale > precision) {
            throw new InvalidCallException("The @DeltaColumn of " + place + " asks for DECIMAL(" + precision + ","
                    + scale + "). Give a precision from 1 to 38, and a scale from 0 to the precision.");
        }
        return withDecimal(type, new DecimalType(precision, scale), place);
    }

    private static DataType withDecimal(DataType type, DecimalType decimal, String place) {
        if (type instanceof ArrayType array) {
            return new ArrayType(withDecimal(array.getElementType(), decimal, place), true);
        } else if (type instanceof MapType map) {
            return new MapType(map.getKeyType(), withDecimal(map.getValueType(), decimal, place), true);
        } else if (type instanceof DecimalType) {
            return decimal;
        }
        throw new InvalidCallException(
                "The @DeltaColumn of " + place + " has a precision, which is only for a BigDecimal or BigInteger.");
    }

    private @Nullable DataType type(Type declared) {
        Class<?> raw = JavaTypes.raw(declared);
        if (raw == Optional.class) {
            return type(JavaTypes.argument(declared, 0));
        }
        RowFormat format = RowFormats.of(raw);
        if (format != null) {
            return format.declaredType(raw);
        }
        if (RowClass.isRow(raw)) {
            return struct(raw);
        }
        if (JavaTypes.isList(raw)) {
            DataType element = type(JavaTypes.argument(declared, 0));
            return element == null ? null : new ArrayType(element, true);
        }
        if (Map.class.isAssignableFrom(raw)) {
            DataType key = type(JavaTypes.argument(declared, 0));
            DataType value = type(JavaTypes.argument(declared, 1));
            return key == null || value == null ? null : new MapType(key, value, true);
        }
        return JavaTypes.scalar(raw);
    }
}
