package dev.silt.debezium;

import dev.silt.columnar.rows.BadValueException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message's key or value, or a part of one.
 *
 * @param type null if the message has no schema, in which case a struct is a {@link Map}
 */
public record Datum(@Nullable ConnectType type, @Nullable Object value) {
    /** Stands for a key, a value or a field that is not there. */
    public static final Datum NULL = new Datum(null, null);

    /** Whether it is a struct, or a null in the place of one. */
    public boolean isStruct() {
        return type == null ? value instanceof Map : type.base == ConnectType.Base.STRUCT;
    }

    boolean isNull() {
        return value == null;
    }

    /** The names of a struct's fields, or none for any other value. */
    List<String> names() {
        if (type != null) {
            return List.copyOf(type.fields.keySet());
        }
        return value instanceof Map<?, ?> map
                ? map.keySet().stream().map(String::valueOf).toList()
                : List.of();
    }

    /** A field of a struct, or {@link #NULL} if there is none. */
    public Datum field(String name) {
        if (type == null) {
            return value instanceof Map<?, ?> map ? new Datum(null, map.get(name)) : NULL;
        }
        ConnectType.Field field = type.fields.get(name);
        return field == null
                ? NULL
                : new Datum(field.type(), value == null ? null : field.reader().apply(value));
    }

    /** A field as text, which is empty if it is null or missing. */
    String text(String name) {
        Object text = field(name).value;
        return text == null ? "" : text.toString();
    }

    /** Casts a value, or throws a {@link BadValueException} that says it is not {@code what}. */
    static <T> T as(Class<T> type, @Nullable Object value, String what) {
        if (!type.isInstance(value)) {
            throw new BadValueException(0, BadValueException.show(value) + " is not " + what);
        }
        return type.cast(value);
    }
}
