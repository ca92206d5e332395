package dev.silt.peer.kernel;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Kernel's vectors as plain Java values. */
final class Values {
    private Values() {}

    static Map<String, Object> struct(StructType type, IntFunction<ColumnVector> fields, int row) {
        Map<String, Object> struct = new LinkedHashMap<>();
        for (int i = 0; i < type.length(); i++) {
            struct.put(type.at(i).getName(), of(fields.apply(i), row));
        }
        return struct;
    }

    static Object of(ColumnVector vector, int row) {
        DataType type = vector.getDataType();
        if (vector.isNullAt(row)) {
            return null;
        }
        if (type instanceof StructType struct) {
            return struct(struct, vector::getChild, row);
        }
        if (type instanceof ArrayType) {
            ColumnVector elements = vector.getArray(row).getElements();
            return IntStream.range(0, elements.getSize())
                    .mapToObj(i -> of(elements, i))
                    .toList();
        }
        if (type instanceof MapType) {
            MapValue entries = vector.getMap(row);
            Map<Object, Object> map = new LinkedHashMap<>();
            for (int i = 0; i < entries.getSize(); i++) {
                map.put(of(entries.getKeys(), i), of(entries.getValues(), i));
            }
            return map;
        }
        return type instanceof DecimalType ? vector.getDecimal(row) : primitive(vector, row);
    }

    private static Object primitive(ColumnVector vector, int row) {
        return switch (vector.getDataType().toString()) {
            case "boolean" -> vector.getBoolean(row);
            case "byte" -> vector.getByte(row);
            case "short" -> vector.getShort(row);
            case "integer" -> vector.getInt(row);
            case "long" -> vector.getLong(row);
            case "float" -> vector.getFloat(row);
            case "double" -> vector.getDouble(row);
            case "date" -> LocalDate.ofEpochDay(vector.getInt(row));
            case "timestamp" -> instant(vector, row);
            case "timestamp_ntz" -> LocalDateTime.ofInstant(instant(vector, row), ZoneOffset.UTC);
            case "binary" -> vector.getBinary(row);
            default -> vector.getString(row);
        };
    }

    private static Instant instant(ColumnVector vector, int row) {
        return Instant.EPOCH.plus(vector.getLong(row), ChronoUnit.MICROS);
    }
}
