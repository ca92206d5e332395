package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Chooses the {@link Decoder} for a declared Java type and a column's type. */
final class Decoders {
    private Decoders() {}

    /** {@code component} names the Java property in error messages. */
    static Decoder of(Type declared, DataType type, String component) {
        Class<?> raw = JavaTypes.raw(declared);
        if (raw == Optional.class) {
            return then(of(JavaTypes.argument(declared, 0), type, component), Optional::ofNullable);
        }
        Decoder decoder = present(declared, type, component);
        return vector -> {
            IntFunction<@Nullable Object> present = decoder.over(vector);
            return vector.validity() == null
                    ? present
                    : row -> vector.isNull(row) ? absent(raw, component, row) : present.apply(row);
        };
    }

    private static @Nullable Object absent(Class<?> raw, String component, int row) {
        if (raw.isPrimitive()) {
            throw new BadValueException(
                    row, "null does not fit the " + raw + " of " + component + ". Declare it with a boxed type");
        }
        return null;
    }

    /** Returns a decoder that is called only for rows that are not null. */
    private static Decoder present(Type declared, DataType type, String component) {
        Class<?> raw = JavaTypes.raw(declared);
        if (type instanceof StructType struct && RowClass.isRow(raw)) {
            return new RecordDecoder(raw, struct);
        }
        if (type instanceof ArrayType array && JavaTypes.isList(raw)) {
            Decoder list = list(of(JavaTypes.argument(declared, 0), array.getElementType(), component));
            if (raw.isArray()) {
                return then(list, values -> toArray(raw, (List<?>) Objects.requireNonNull(values)));
            } else if (raw.isAssignableFrom(ArrayList.class)) {
                return list;
            } else if (raw.isAssignableFrom(LinkedHashSet.class)) {
                return then(list, values -> new LinkedHashSet<>((List<?>) values));
            }
        }
        if (type instanceof MapType map && raw != Object.class && raw.isAssignableFrom(LinkedHashMap.class)) {
            return map(
                    of(JavaTypes.argument(declared, 0), map.getKeyType(), component),
                    of(JavaTypes.argument(declared, 1), map.getValueType(), component));
        }
        UnaryOperator<Object> conversion = ScalarConversion.find(type, raw);
        if (conversion == null) {
            throw new InvalidCallException("A column of " + TypeNames.sql(type) + " cannot be read as the "
                    + declared.getTypeName() + " of " + component + ".");
        }
        return vector -> new Scalars(vector, conversion, raw, "the " + raw.getSimpleName() + " of " + component);
    }

    private static Decoder then(Decoder decoder, UnaryOperator<@Nullable Object> change) {
        return vector -> {
            IntFunction<@Nullable Object> values = decoder.over(vector);
            return row -> change.apply(values.apply(row));
        };
    }

    private static Decoder list(Decoder element) {
        return vector -> {
            int[] offsets = ((ListVector) vector).offsets();
            IntFunction<@Nullable Object> elements = element.over(((ListVector) vector).elements());
            return row -> {
                List<@Nullable Object> values = new ArrayList<>(offsets[row + 1] - offsets[row]);
                for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                    values.add(elements.apply(i));
                }
                return values;
            };
        };
    }

    private static Decoder map(Decoder key, Decoder value) {
        return vector -> {
            int[] offsets = ((ListVector) vector).offsets();
            StructVector entries = (StructVector) ((ListVector) vector).elements();
            IntFunction<@Nullable Object> keys = key.over(entries.field(0));
            IntFunction<@Nullable Object> values = value.over(entries.field(1));
            return row -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                    map.put(keys.apply(i), values.apply(i));
                }
                return map;
            };
        };
    }

    private static Object toArray(Class<?> arrayType, List<?> values) {
        Object array = Array.newInstance(arrayType.getComponentType(), values.size());
        for (int i = 0; i < values.size(); i++) {
            Array.set(array, i, values.get(i));
        }
        return array;
    }

    /** Decodes scalars. Repeated values share one Java object, unless its class is mutable. */
    private static final class Scalars implements IntFunction<@Nullable Object> {
        private final Vector vector;
        private final UnaryOperator<Object> conversion;
        private final String place;
        private final boolean shares;
        private final int @Nullable [] ids;
        private final @Nullable Object[] known;
        private long lastBits;

        Scalars(Vector vector, UnaryOperator<Object> conversion, Class<?> raw, String place) {
            shares = !Date.class.isAssignableFrom(raw) && raw != StringBuilder.class;
            this.vector = vector;
            this.conversion = conversion;
            this.place = place;
            BytesVector dictionary = vector.kind() == Kind.STRING ? ((BytesVector) vector).dictionary() : null;
            int entries = dictionary == null || dictionary.size() > vector.size() ? 0 : dictionary.size();
            ids = entries == 0 ? null : ((BytesVector) vector).ids();
            known = new Object[Math.max(1, entries)];
        }

        @Override
        public Object apply(int row) {
            if (!shares) {
                return convert(row);
            } else if (vector instanceof LongVector longs) {
                known[0] = longs.getLong(row) == lastBits ? known[0] : null;
                lastBits = longs.getLong(row);
            } else if (ids == null) {
                return convert(row);
            }
            int slot = ids == null ? 0 : ids[row];
            Object value = known[slot];
            if (value == null) {
                value = convert(row);
                known[slot] = value;
            }
            return value;
        }

        private Object convert(int row) {
            Object value = Objects.requireNonNull(vector.get(row));
            try {
                return conversion.apply(value);
            } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
                throw new BadValueException(row, BadValueException.show(value) + " does not fit " + place);
            }
        }
    }
}
