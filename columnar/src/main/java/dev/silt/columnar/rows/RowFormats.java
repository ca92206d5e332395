package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import io.delta.kernel.types.DataType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the {@link RowFormat} and the {@link RowType} of an object. */
public final class RowFormats {
    /**
     * The connector for each of these supertypes. Without it, such an object would be mistaken for a bean or a list.
     */
    private static final Map<String, String> CONNECTORS = Map.of(
            "org.apache.avro.generic.GenericContainer", "silt-avro",
            "com.google.protobuf.MessageOrBuilder", "silt-protobuf",
            "com.fasterxml.jackson.databind.JsonNode", "silt-jackson",
            "tools.jackson.databind.JsonNode", "silt-jackson");

    private static final RowFormat JDK = new JdkValues();

    private static final ClassValue<Optional<RowFormat>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Optional<RowFormat> computeValue(Class<?> type) {
            for (RowFormat format : Installed.FORMATS) {
                if (format.handles(type)) {
                    return Optional.of(format);
                }
            }
            requireNoConnector(type, type);
            return Optional.empty();
        }
    };

    private RowFormats() {}

    /** The format of a class, or null if {@link Encoder} takes its objects as they are. */
    public static @Nullable RowFormat of(Class<?> type) {
        if (JDK.handles(type)) {
            return JDK;
        }
        boolean plain = type.getClassLoader() == null
                || type.getSuperclass() == Record.class
                || type == Entries.class
                || type == SingleUseIterable.class
                || JavaTypes.isVariant(type)
                || type.isArray()
                || Enum.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type)
                || Collection.class.isAssignableFrom(type);
        return plain ? null : BY_CLASS.get(type).orElse(null);
    }

    /** As {@link RowFormat#plain}, for any value. */
    public static @Nullable Object plain(@Nullable Object value, @Nullable DataType type) {
        RowFormat format = value == null ? null : of(value.getClass());
        return value == null || format == null ? value : format.plain(value, type);
    }

    /** The fields of a record, a bean or an object with a schema. Null for any other value, such as a map. */
    public static @Nullable RowType rowType(@Nullable Object value) {
        if (value == null || value instanceof Entries || (!(value instanceof Record) && value instanceof Map)) {
            return null;
        }
        RowFormat format = of(value.getClass());
        if (format != null) {
            return format.rowType(value);
        }
        return RowClass.isRow(value.getClass()) ? RowClass.of(value.getClass()) : null;
    }

    private static void requireNoConnector(Class<?> type, @Nullable Class<?> supertype) {
        if (supertype == null) {
            return;
        }
        String connector = CONNECTORS.get(supertype.getName());
        if (connector != null) {
            throw new InvalidCallException("Silt needs a connector to take a " + type.getName() + ". Add dev.silt:"
                    + connector + " to the class path. A shaded jar must merge the files in META-INF/services.");
        }
        requireNoConnector(type, supertype.getSuperclass());
        for (Class<?> implemented : supertype.getInterfaces()) {
            requireNoConnector(type, implemented);
        }
    }

    /** A holder class, so that the ServiceLoader search runs only when needed, and never for records and maps. */
    private static final class Installed {
        static final List<RowFormat> FORMATS =
                ServiceLoader.load(RowFormat.class, RowFormat.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
    }
}
