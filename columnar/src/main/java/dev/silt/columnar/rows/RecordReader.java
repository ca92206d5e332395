package dev.silt.columnar.rows;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns batches into records. Each component needs a column, and further columns are ignored. */
public final class RecordReader<T extends Record> {
    private final Class<T> type;
    private final List<String> columns;
    private final Decoder decoder;

    /** Gives the Java value of a row that is not null. */
    private interface Decoder {
        @Nullable
        Object decode(Vector vector, int row);
    }

    private RecordReader(Class<T> type, StructType schema) {
        this.type = type;
        decoder = record(type, schema);
        columns = Arrays.stream(matches(RecordClass.of(type), schema))
                .mapToObj(i -> schema.at(i).getName())
                .toList();
    }

    /** A reader for batches that hold at least {@link #columns} of {@code schema}, in any order. */
    public static <T extends Record> RecordReader<T> of(Class<T> type, StructType schema) {
        return new RecordReader<>(type, schema);
    }

    /** The top-level columns that the record needs, spelled as in the schema. */
    public List<String> columns() {
        return columns;
    }

    public List<T> read(Batch batch) {
        List<T> records = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            try {
                records.add(type.cast(decoder.decode(batch.asStruct(), row)));
            } catch (BadValueException e) {
                String place = batch.describe(row);
                throw e.at(index -> place);
            }
        }
        return records;
    }

    private static int[] matches(RecordClass record, StructType schema) {
        int[] matches = Names.match(record.names, schema.fieldNames());
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] == Names.NONE) {
                throw new SiltException(record.type.getSimpleName() + "." + record.names.get(i)
                        + " matches no single column among " + schema.fieldNames() + ".");
            }
        }
        return matches;
    }

    private static Decoder record(Class<?> type, StructType schema) {
        RecordClass record = RecordClass.of(type);
        int[] matches = matches(record, schema);
        String[] names = new String[matches.length];
        Decoder[] decoders = new Decoder[matches.length];
        for (int i = 0; i < matches.length; i++) {
            StructField field = schema.at(matches[i]);
            names[i] = field.getName();
            decoders[i] = nullable(
                    record.components.get(i).declared,
                    field.getDataType(),
                    type.getSimpleName() + "." + record.names.get(i));
        }
        Constructor<?> constructor = record.constructor();
        return (vector, row) -> {
            StructVector struct = (StructVector) vector;
            @Nullable Object[] arguments = new Object[names.length];
            for (int i = 0; i < names.length; i++) {
                try {
                    arguments[i] =
                            decoders[i].decode(struct.field(struct.structType().indexOf(names[i])), row);
                } catch (BadValueException e) {
                    throw e.inField(names[i]);
                }
            }
            return construct(constructor, arguments);
        };
    }

    private static Object construct(Constructor<?> constructor, @Nullable Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            throw new SiltException("The constructor of " + constructor.getName() + " threw " + cause + ".", cause);
        }
    }

    private static Decoder nullable(Type declared, DataType type, String component) {
        Class<?> raw = JavaTypes.raw(declared);
        if (raw == Optional.class) {
            Decoder inner = nullable(JavaTypes.argument(declared, 0), type, component);
            return (vector, row) -> Optional.ofNullable(inner.decode(vector, row));
        }
        Decoder present = present(declared, type, component);
        return (vector, row) -> {
            if (!vector.isNull(row)) {
                return present.decode(vector, row);
            }
            if (raw.isPrimitive()) {
                throw new BadValueException(
                        row, "null does not fit the " + raw + " of " + component + ". Declare it with a boxed type");
            }
            return null;
        };
    }

    private static Decoder present(Type declared, DataType type, String component) {
        Class<?> raw = JavaTypes.raw(declared);
        if (raw.isRecord() && type instanceof StructType struct) {
            return record(raw, struct);
        }
        if (type instanceof ArrayType array && JavaTypes.isList(raw)) {
            Decoder list = list(nullable(JavaTypes.argument(declared, 0), array.getElementType(), component));
            if (raw.isArray()) {
                return (vector, row) -> toArray(raw, (List<?>) Objects.requireNonNull(list.decode(vector, row)));
            } else if (raw.isAssignableFrom(ArrayList.class)) {
                return list;
            } else if (raw.isAssignableFrom(LinkedHashSet.class)) {
                return (vector, row) -> new LinkedHashSet<>((List<?>) list.decode(vector, row));
            }
        }
        if (type instanceof MapType map && raw != Object.class && raw.isAssignableFrom(LinkedHashMap.class)) {
            return map(
                    nullable(JavaTypes.argument(declared, 0), map.getKeyType(), component),
                    nullable(JavaTypes.argument(declared, 1), map.getValueType(), component));
        }
        UnaryOperator<Object> conversion = ScalarConversion.find(type, raw);
        if (conversion == null) {
            throw new SiltException("A column of " + TypeNames.sql(type) + " cannot be read as the "
                    + declared.getTypeName() + " of " + component + ".");
        }
        return (vector, row) -> {
            Object value = Objects.requireNonNull(vector.get(row));
            try {
                return conversion.apply(value);
            } catch (ArithmeticException | IllegalArgumentException e) {
                throw new BadValueException(
                        row,
                        BadValueException.show(value) + " does not fit the " + raw.getSimpleName() + " of "
                                + component);
            }
        };
    }

    private static Decoder list(Decoder element) {
        return (vector, row) -> {
            ListVector list = (ListVector) vector;
            List<@Nullable Object> values = new ArrayList<>(list.offsets()[row + 1] - list.offsets()[row]);
            for (int i = list.offsets()[row]; i < list.offsets()[row + 1]; i++) {
                values.add(element.decode(list.elements(), i));
            }
            return values;
        };
    }

    private static Decoder map(Decoder key, Decoder value) {
        return (vector, row) -> {
            ListVector list = (ListVector) vector;
            StructVector entries = (StructVector) list.elements();
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = list.offsets()[row]; i < list.offsets()[row + 1]; i++) {
                map.put(key.decode(entries.field(0), i), value.decode(entries.field(1), i));
            }
            return map;
        };
    }

    private static Object toArray(Class<?> arrayType, List<?> values) {
        Object array = Array.newInstance(arrayType.getComponentType(), values.size());
        for (int i = 0; i < values.size(); i++) {
            Array.set(array, i, values.get(i));
        }
        return array;
    }
}
