package dev.silt.connect;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.debezium.Datum;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Finds the table of each record. */
final class Routes {
    static final String TOPIC = "{topic}";
    static final String FIELD = "{field}";

    /** The names that may be put into a location. They cannot lead out of its folder or name a hidden one. */
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,248}");

    private final String location;
    private final @Nullable String field;
    private final boolean topicsMayChange;

    Routes(SinkSettings settings) {
        location = settings.getString(SinkSettings.TABLE);
        field = settings.getString(SinkSettings.ROUTE_FIELD);
        topicsMayChange = settings.hasTransforms();
    }

    /** Returns the table that takes all records of a topic, or null if it depends on each record. */
    @Nullable
    String ofTopic(String topic) {
        boolean varies = location.contains(TOPIC)
                && (topicsMayChange || !NAME.matcher(topic).matches());
        return field != null || varies ? null : location.replace(TOPIC, topic);
    }

    /**
     * The record's table, or null for a tombstone that has no field to name one.
     *
     * @param value gives the record's value, and is asked only for a field
     * @throws BadRowException if the topic or the field cannot name a table
     */
    @Nullable
    String of(SinkRecord record, Supplier<Datum> value) {
        String table = location.contains(TOPIC) ? location.replace(TOPIC, name(record.topic(), null)) : location;
        if (field == null) {
            return table;
        } else if (record.value() == null) {
            return null;
        }
        Datum found = value.get();
        for (String name : field.split("\\.", -1)) {
            found = found.field(name);
        }
        return table.replace(FIELD, name(found.value(), field));
    }

    private static String name(@Nullable Object value, @Nullable String column) {
        if (value == null || !NAME.matcher(value.toString()).matches()) {
            throw new BadRowException(
                    "record",
                    column,
                    BadValueException.show(value) + " cannot name a table. A name starts with a letter or digit, and"
                            + " has only those, dots, dashes and underscores");
        }
        return value.toString();
    }
}
