package dev.silt.flink.sink;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.rows.RowFormat;
import dev.silt.columnar.rows.RowFormats;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Turns a stream's elements into rows that are safe to buffer until their batch is full. */
final class Elements<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final Set<Class<?>> VALUES = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class);

    private final TypeSerializer<T> serializer;
    private transient @Nullable Class<?> lastClass;
    private transient boolean lastIsImmutable;
    private transient @Nullable RowFormat lastFormat;

    Elements(DataStream<T> stream) {
        serializer =
                stream.getType().createSerializer(stream.getExecutionConfig().getSerializerConfig());
    }

    /** Returns an element as a row. It is copied unless it is immutable, since the upstream operator may reuse it. */
    Object held(@Nullable T element) {
        if (element == null) {
            throw new BadRowException("row 1", null, "it is null");
        }
        if (element.getClass() != lastClass) {
            lastClass = element.getClass();
            lastIsImmutable = isImmutable(element.getClass(), 0);
            lastFormat = RowFormats.of(element.getClass());
        }
        if (lastIsImmutable) {
            return element;
        }
        if (lastFormat != null) {
            // Flink would copy these with Kryo, which cannot instantiate all of them.
            return lastFormat.copy(element);
        }
        // The serializer's copy of a Row also gets the field names of the stream's type.
        T copy = serializer.copy(element);
        if (copy instanceof Row row && row.getKind() != RowKind.INSERT) {
            throw new BadRowException(
                    "row 1", null, "it is of the kind " + row.getKind() + ", but the sink only appends");
        }
        return copy instanceof Row row ? asMap(row) : copy;
    }

    private static Map<String, @Nullable Object> asMap(Row row) {
        Set<String> names = row.getFieldNames(true);
        if (names == null) {
            throw new BadRowException(
                    "row 1", null, "a Row has no field names. Give the stream the type Types.ROW_NAMED");
        }
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (String name : names) {
            map.put(name, withoutRows(row.getField(name)));
        }
        return map;
    }

    private static @Nullable Object withoutRows(@Nullable Object value) {
        if (value instanceof Row row) {
            return asMap(row);
        } else if (value instanceof Object[] array) {
            return withoutRows(Arrays.asList(array));
        } else if (value instanceof List<?> list) {
            return list.stream().map(Elements::withoutRows).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> plain = new LinkedHashMap<>();
            map.forEach((key, entry) -> plain.put(withoutRows(key), withoutRows(entry)));
            return plain;
        }
        return value;
    }

    private static boolean isImmutable(Class<?> type, int depth) {
        if (!type.isRecord()) {
            return type.isPrimitive()
                    || type.isEnum()
                    || VALUES.contains(type)
                    || type.getPackageName().equals("java.time");
        }
        return depth < Limits.NESTING_DEPTH
                && Arrays.stream(type.getRecordComponents())
                        .map(RecordComponent::getType)
                        .allMatch(component -> isImmutable(component, depth + 1));
    }
}
