package dev.silt.columnar.expression;

import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A type in serialisable form, with the name and nullability that it has inside its parent. */
record SerialType(String name, boolean nullable, String type, int precision, int scale, List<SerialType> children)
        implements Serializable {
    static SerialType of(String name, DataType type, boolean nullable) {
        if (type instanceof DecimalType decimal) {
            return new SerialType(name, nullable, "decimal", decimal.getPrecision(), decimal.getScale(), List.of());
        }
        List<SerialType> children = new ArrayList<>();
        if (type instanceof ArrayType array) {
            children.add(of("", array.getElementType(), array.containsNull()));
        } else if (type instanceof MapType map) {
            children.add(of("", map.getKeyType(), false));
            children.add(of("", map.getValueType(), map.isValueContainsNull()));
        } else if (type instanceof StructType struct) {
            struct.fields()
                    .forEach(field -> children.add(of(field.getName(), field.getDataType(), field.isNullable())));
        }
        Kind kind = Kind.of(type);
        return new SerialType(name, nullable, kind.isNested() ? kind.name() : type.toString(), 0, 0, children);
    }

    DataType toType() {
        return switch (type) {
            case "decimal" -> new DecimalType(precision, scale);
            case "ARRAY" -> new ArrayType(children.get(0).toType(), children.get(0).nullable);
            case "MAP" -> new MapType(children.get(0).toType(), children.get(1).toType(), children.get(1).nullable);
            case "STRUCT" ->
                new StructType(children.stream()
                        .map(child -> new StructField(child.name, child.toType(), child.nullable))
                        .toList());
            default -> BasePrimitiveType.createPrimitive(type);
        };
    }
}
