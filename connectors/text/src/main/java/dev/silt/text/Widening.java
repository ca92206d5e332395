package dev.silt.text;

import dev.silt.columnar.compute.Days;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a vector of the types that fitted its chunk to the types that fit the whole input. */
final class Widening {

    private Widening() {}

    /** Null if that takes the text as it was written. */
    static @Nullable Vector to(Vector vector, DataType type) {
        if (vector instanceof StructVector struct && type instanceof StructType fields) {
            return struct(struct, fields);
        }
        if (vector instanceof ListVector list && vector.kind() == Kind.of(type)) {
            Vector elements = to(list.elements(), ListVector.elementType(type));
            return elements == null
                    ? null
                    : new ListVector(type, list.size(), list.offsets(), elements, list.validity());
        }
        if (vector.type().equals(type)) {
            return vector;
        }
        if (vector.nullCount() == vector.size()) {
            return Vector.repeat(type, null, vector.size());
        }
        boolean toDouble = vector.kind() == Kind.LONG && type instanceof DoubleType;
        if (toDouble || (vector.kind() == Kind.DATE && type instanceof TimestampType)) {
            long[] values = Arrays.copyOf(((LongVector) vector).values(), vector.size());
            for (int i = 0; i < values.length; i++) {
                values[i] = value(values[i], toDouble);
            }
            return new LongVector(type, values.length, values, vector.validity());
        }
        return null;
    }

    /** A whole number as a double's bits, or else a date as a timestamp. */
    static long value(long narrow, boolean toDouble) {
        return toDouble ? Double.doubleToRawLongBits((double) narrow) : narrow * Days.MICROS_PER_DAY;
    }

    private static @Nullable Vector struct(StructVector struct, StructType type) {
        Map<String, Vector> byKey = new HashMap<>();
        for (int i = 0; i < struct.fields().size(); i++) {
            byKey.put(Shape.key(struct.structType().at(i).getName()), struct.field(i));
        }
        List<Vector> fields = new ArrayList<>();
        for (StructField field : type.fields()) {
            Vector found = byKey.get(Shape.key(field.getName()));
            Vector widened = found == null
                    ? Vector.repeat(field.getDataType(), null, struct.size())
                    : to(found, field.getDataType());
            if (widened == null) {
                return null;
            }
            fields.add(widened);
        }
        return new StructVector(type, struct.size(), fields, struct.validity());
    }
}
