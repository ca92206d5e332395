package dev.silt.columnar.rows;

import dev.silt.columnar.Limits;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Maps Java types to Delta types, and takes generic types apart. */
final class JavaTypes {
    /** Spark's type for a BigDecimal. */
    static final DecimalType DECIMAL = new DecimalType(Limits.DECIMAL_DIGITS, 18);

    private static final Map<Class<?>, DataType> SCALARS = Map.ofEntries(
            Map.entry(boolean.class, BooleanType.BOOLEAN),
            Map.entry(Boolean.class, BooleanType.BOOLEAN),
            Map.entry(byte.class, ByteType.BYTE),
            Map.entry(Byte.class, ByteType.BYTE),
            Map.entry(short.class, ShortType.SHORT),
            Map.entry(Short.class, ShortType.SHORT),
            Map.entry(int.class, IntegerType.INTEGER),
            Map.entry(Integer.class, IntegerType.INTEGER),
            Map.entry(long.class, LongType.LONG),
            Map.entry(Long.class, LongType.LONG),
            Map.entry(float.class, FloatType.FLOAT),
            Map.entry(Float.class, FloatType.FLOAT),
            Map.entry(double.class, DoubleType.DOUBLE),
            Map.entry(Double.class, DoubleType.DOUBLE),
            Map.entry(char.class, StringType.STRING),
            Map.entry(Character.class, StringType.STRING),
            Map.entry(String.class, StringType.STRING),
            Map.entry(UUID.class, StringType.STRING),
            Map.entry(byte[].class, BinaryType.BINARY),
            Map.entry(BigDecimal.class, DECIMAL),
            Map.entry(BigInteger.class, new DecimalType(Limits.DECIMAL_DIGITS, 0)),
            Map.entry(LocalDate.class, DateType.DATE),
            Map.entry(Instant.class, TimestampType.TIMESTAMP),
            Map.entry(OffsetDateTime.class, TimestampType.TIMESTAMP),
            Map.entry(ZonedDateTime.class, TimestampType.TIMESTAMP),
            Map.entry(LocalDateTime.class, TimestampNTZType.TIMESTAMP_NTZ));

    private JavaTypes() {}

    /** Returns the Delta type of a scalar class, or null for any other class. */
    static @Nullable DataType scalar(Class<?> type) {
        return Enum.class.isAssignableFrom(type)
                ? StringType.STRING
                : isVariant(type) ? VariantType.VARIANT : SCALARS.get(type);
    }

    /** Compares the class name, so that rows without a variant never load the variant class. */
    static boolean isVariant(Class<?> type) {
        return type.getName().equals("dev.silt.columnar.variant.Variant");
    }

    /** The class of a declared type, which is Object for a type variable. */
    static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType parameterized) {
            return (Class<?>) parameterized.getRawType();
        }
        if (type instanceof WildcardType wildcard) {
            return raw(wildcard.getUpperBounds()[0]);
        }
        if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        }
        return type instanceof Class<?> plain ? plain : Object.class;
    }

    /** A type argument, or the element type of an array. It is Object where the declaration does not say. */
    static Type argument(Type type, int index) {
        if (type instanceof ParameterizedType parameterized) {
            Type[] arguments = parameterized.getActualTypeArguments();
            return index < arguments.length ? arguments[index] : Object.class;
        }
        if (type instanceof WildcardType wildcard) {
            return argument(wildcard.getUpperBounds()[0], index);
        }
        if (type instanceof GenericArrayType array) {
            return array.getGenericComponentType();
        }
        return raw(type).isArray() ? raw(type).getComponentType() : Object.class;
    }

    static boolean isList(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || (type.isArray() && type != byte[].class);
    }

    /** The elements of a collection or an array, or null for any other value. */
    static @Nullable Collection<?> elements(Object value) {
        if (value instanceof Collection<?> collection) {
            return collection;
        }
        if (!isList(value.getClass())) {
            return null;
        }
        Object[] boxed = value instanceof Object[] objects ? objects : new Object[Array.getLength(value)];
        if (boxed != value) {
            Arrays.setAll(boxed, i -> Array.get(value, i));
        }
        return Arrays.asList(boxed);
    }
}
