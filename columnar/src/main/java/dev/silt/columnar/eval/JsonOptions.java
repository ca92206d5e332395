package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;

/** The map of options that {@code from_json} or {@code to_json} is given. As in Spark, their names ignore case. */
final class JsonOptions {
    private static final Map<Kind, String> FORMATS = Map.of(
            Kind.DATE, "dateFormat", Kind.TIMESTAMP, "timestampFormat", Kind.TIMESTAMP_NTZ, "timestampNTZFormat");

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String function;

    /**
     * Reads the options from the argument at {@code index}, if there is one. Only the date and time formats and the
     * option named {@code own} are allowed.
     */
    JsonOptions(Arguments call, int index, String own) {
        function = call.name();
        DataType type = new MapType(StringType.STRING, StringType.STRING, true);
        if (index < call.size() && call.constant(index, type) instanceof Map<?, ?> given) {
            given.forEach((name, value) -> values.put(String.valueOf(name), String.valueOf(value)));
        }
        for (String name : values.keySet()) {
            if (!name.equalsIgnoreCase(own) && FORMATS.values().stream().noneMatch(name::equalsIgnoreCase)) {
                throw new UnsupportedFeatureException("Silt does not run " + function + " with the option \"" + name
                        + "\". It has " + own + ", dateFormat, timestampFormat and timestampNTZFormat.");
            }
        }
    }

    /** Returns whether a two-valued option is set to {@code other} rather than to its default. */
    boolean isChanged(String name, String byDefault, String other) {
        String value = values.getOrDefault(name, byDefault);
        if (!value.equalsIgnoreCase(byDefault) && !value.equalsIgnoreCase(other)) {
            throw new InvalidCallException("The option " + name + " of " + function + " must be " + byDefault + " or "
                    + other + ", not \"" + value + "\".");
        }
        return value.equalsIgnoreCase(other);
    }

    /** The formatter for each kind of date or time that has a pattern, here or among the {@code defaults}. */
    Map<Kind, DateTimeFormatter> formatters(Map<Kind, String> defaults, boolean parsing) {
        Map<Kind, DateTimeFormatter> formatters = new EnumMap<>(Kind.class);
        FORMATS.forEach((kind, name) -> {
            String pattern = values.getOrDefault(name, defaults.get(kind));
            if (pattern != null) {
                formatters.put(kind, DatePatterns.formatter(pattern, parsing));
            }
        });
        return formatters;
    }
}
