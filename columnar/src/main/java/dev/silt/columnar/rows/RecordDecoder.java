package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decodes structs into records or beans. */
final class RecordDecoder implements Decoder {
    private final Class<?> type;
    private final List<String> columns = new ArrayList<>();
    private final List<String> absent = new ArrayList<>();
    private final List<Decoder> decoders = new ArrayList<>();
    private final MethodHandle construct;

    RecordDecoder(Class<?> type, StructType schema) {
        this.type = type;
        RowClass target = RowClass.of(type);
        int[] matches = Names.match(target.names, schema.fieldNames());
        List<String> unmatched = new ArrayList<>(schema.fieldNames());
        Arrays.stream(matches)
                .filter(match -> match != Names.NONE)
                .forEach(match -> unmatched.remove(schema.at(match).getName()));
        boolean matchesAny = unmatched.size() < schema.length();
        List<@Nullable MethodHandle> values = new ArrayList<>();
        for (int i = 0; i < matches.length; i++) {
            Property property = target.properties.get(i);
            String name = type.getSimpleName() + "." + property.declaration.javaName();
            if (!type.isRecord() && property.declaration.writer() == null) {
                // A getter without a field or setter is a computed property, so there is nothing to set.
                values.add(null);
            } else if (matches[i] != Names.NONE) {
                values.add(read(property, schema.at(matches[i]), name));
            } else if (!matchesAny
                    || property.required
                    || property.raw.isPrimitive()
                    || Names.resemblesAny(property.name, unmatched)) {
                throw new InvalidCallException(name + " matches no single column among " + schema.fieldNames() + ".");
            } else {
                absent.add(property.name);
                Object nothing = property.raw == Optional.class ? Optional.empty() : null;
                values.add(MethodHandles.dropArguments(MethodHandles.constant(property.raw, nothing), 0, Row.class));
            }
        }
        construct = Instantiator.of(target, Row.class, values);
    }

    private MethodHandle read(Property property, StructField field, String name) {
        columns.add(field.getName());
        decoders.add(Decoders.of(property.declaration.type(), field.getDataType(), name));
        return argument(columns.size() - 1, property.raw, Kind.of(field.getDataType()));
    }

    /** The properties that have no column, and are read as null. */
    List<String> absent() {
        return absent;
    }

    /** The columns that are read, spelled as in the schema. */
    List<String> columns() {
        return List.copyOf(columns);
    }

    @Override
    public IntFunction<@Nullable Object> over(Vector vector) {
        Row cursor = new Row((StructVector) vector);
        return row -> {
            cursor.row = row;
            try {
                return (Object) construct.invokeExact(cursor);
            } catch (BadValueException | SiltException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new InvalidCallException(
                        (type.isRecord() ? "The constructor of " : "The constructor or a setter of ") + type.getName()
                                + " threw " + e + ".",
                        e);
            }
        };
    }

    private static MethodHandle argument(int index, Class<?> raw, Kind kind) {
        // Skip boxing if the primitive has the column's own type. The cast from the vector's long or double is then
        // lossless.
        boolean same = raw.isPrimitive()
                && raw != char.class
                && Kind.of(Objects.requireNonNull(JavaTypes.scalar(raw))) == kind;
        Class<?> held = !same ? Object.class : kind.isFloating() ? double.class : long.class;
        try {
            MethodHandle getter = MethodHandles.lookup()
                    .findVirtual(
                            Row.class,
                            !same ? "object" : kind.isFloating() ? "floating" : "whole",
                            MethodType.methodType(held, int.class));
            return MethodHandles.explicitCastArguments(
                    MethodHandles.insertArguments(getter, 1, index), MethodType.methodType(raw, Row.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A cursor over a struct vector, from which the constructor's method handle reads the current row's values. */
    final class Row {
        private final Vector[] fields = new Vector[columns.size()];
        private final List<IntFunction<@Nullable Object>> values = new ArrayList<>();
        private int row;

        Row(StructVector struct) {
            for (int i = 0; i < fields.length; i++) {
                fields[i] = struct.field(struct.structType().indexOf(columns.get(i)));
                values.add(decoders.get(i).over(fields[i]));
            }
        }

        long whole(int index) {
            if (fields[index].isNull(row)) {
                // Let the decoder throw its error that a primitive cannot be null.
                object(index);
            }
            return ((LongVector) fields[index]).getLong(row);
        }

        double floating(int index) {
            return Double.longBitsToDouble(whole(index));
        }

        @Nullable
        Object object(int index) {
            try {
                return values.get(index).apply(row);
            } catch (BadValueException e) {
                throw e.inField(columns.get(index));
            }
        }
    }
}
