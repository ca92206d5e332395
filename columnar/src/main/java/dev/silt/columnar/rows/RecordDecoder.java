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
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Makes records of structs. One method handle fetches the arguments and calls the constructor, so none is boxed. */
final class RecordDecoder implements Decoder {
    private final RecordClass record;
    private final List<String> columns = new ArrayList<>();
    private final List<Decoder> decoders = new ArrayList<>();
    private final MethodHandle construct;

    RecordDecoder(Class<?> type, StructType schema) {
        record = RecordClass.of(type);
        int[] matches = Names.match(record.names, schema.fieldNames());
        MethodHandle[] arguments = new MethodHandle[matches.length];
        for (int i = 0; i < matches.length; i++) {
            RecordClass.Component component = record.components.get(i);
            String name = type.getSimpleName() + "." + component.name;
            if (matches[i] == Names.NONE) {
                throw new InvalidCallException(name + " matches no single column among " + schema.fieldNames() + ".");
            }
            StructField field = schema.at(matches[i]);
            columns.add(field.getName());
            decoders.add(Decoders.of(component.declared, field.getDataType(), name));
            arguments[i] = argument(i, component, Kind.of(field.getDataType()));
        }
        MethodHandle ofRows = MethodHandles.filterArguments(record.constructor(), 0, arguments);
        construct = MethodHandles.permuteArguments(
                        ofRows, MethodType.methodType(type, Row.class), new int[arguments.length])
                .asType(MethodType.methodType(Object.class, Row.class));
    }

    /** The column of each component, spelled as in the schema. */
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
                throw new InvalidCallException("The constructor of " + record.type.getName() + " threw " + e + ".", e);
            }
        };
    }

    private static MethodHandle argument(int index, RecordClass.Component component, Kind kind) {
        // A column of floats holds doubles that lose nothing as floats, and so on for each kind.
        boolean same = component.raw.isPrimitive()
                && component.hasBitsOf(kind)
                && Kind.of(Objects.requireNonNull(JavaTypes.scalar(component.raw))) == kind;
        Class<?> held = !same ? Object.class : kind.isFloating() ? double.class : long.class;
        try {
            MethodHandle getter = MethodHandles.lookup()
                    .findVirtual(
                            Row.class,
                            !same ? "object" : kind.isFloating() ? "floating" : "whole",
                            MethodType.methodType(held, int.class));
            return MethodHandles.explicitCastArguments(
                    MethodHandles.insertArguments(getter, 1, index), MethodType.methodType(component.raw, Row.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The components of the current row. */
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
                // The decoder says why a primitive cannot take it.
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
