package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Formats and parses timestamps by Spark's patterns, such as {@code yyyy-MM-dd}. */
final class DatePatterns {
    private static final String DATE_LETTERS = "GyDMLdQqEF";
    private static final String HOUR_LETTERS = "ahKkH";
    private static final String OTHER_LETTERS = "msSVzOXxZ";
    static final ZoneId UTC = ZoneId.of("UTC");

    private DatePatterns() {}

    static Node format(Node timestamp, @Nullable String pattern) {
        if (pattern == null) {
            return Constant.nullOf(StringType.STRING);
        }
        DateTimeFormatter formatter = formatter(pattern, false);
        long unit = hasAny(pattern, OTHER_LETTERS)
                ? 1
                : hasAny(pattern, HOUR_LETTERS) ? Days.MICROS_PER_HOUR : Days.MICROS_PER_DAY;
        return Apply.strict(
                StringType.STRING, List.of(timestamp), inputs -> format((LongVector) inputs[0], formatter, unit));
    }

    /**
     * Formats into a dictionary, so that a pattern with only days or hours is run once for each distinct day or hour.
     */
    private static Vector format(LongVector timestamps, DateTimeFormatter formatter, long unit) {
        BytesBuilder dictionary = new BytesBuilder(StringType.STRING, 16);
        dictionary.append("");
        Map<Long, Integer> idByKey = new HashMap<>();
        int[] ids = new int[timestamps.size()];
        long lastKey = 0;
        int id = 0;
        for (int row = 0; row < ids.length; row++) {
            long micros = timestamps.getLong(row);
            long key = Math.floorDiv(micros, unit);
            if ((id == 0 || key != lastKey) && !timestamps.isNull(row)) {
                lastKey = key;
                id = idByKey.computeIfAbsent(key, unused -> {
                    dictionary.append(formatter.format(Values.instant(micros).atZone(UTC)));
                    return dictionary.size() - 1;
                });
            }
            ids[row] = id;
        }
        return dictionary.build().select(ids.length, ids, null);
    }

    static Node parse(String name, Node text, @Nullable String pattern, DataType type, boolean orNull) {
        if (pattern == null) {
            return Constant.nullOf(type);
        }
        DateTimeFormatter formatter = formatter(pattern, true);
        boolean zoned = !(type instanceof TimestampNTZType);
        Rowwise.Body body = values -> {
            TemporalAccessor parsed = formatter.parse((String) values[0]);
            // Spark's to_timestamp_ntz ignores a zone in the text, though its from_json refuses one.
            return zoned ? instant(parsed, true) : local(parsed).toInstant(ZoneOffset.UTC);
        };
        List<Node> arguments = List.of(text);
        return Coercion.cast(
                orNull
                        ? Rowwise.orNull(name, TimestampType.TIMESTAMP, arguments, body)
                        : Rowwise.of(name, TimestampType.TIMESTAMP, arguments, body),
                type);
    }

    /** Converts parsed fields to an instant. Those that the pattern leaves out default to 1970-01-01 00:00 UTC. */
    static Instant instant(TemporalAccessor parsed, boolean zoned) {
        ZoneId zone = parsed.query(TemporalQueries.zone());
        if (zone != null && !zoned) {
            throw new DateTimeException("a TIMESTAMP_NTZ has no zone");
        }
        return local(parsed).atZone(zone == null ? UTC : zone).toInstant();
    }

    private static LocalDateTime local(TemporalAccessor parsed) {
        LocalDate date = parsed.query(TemporalQueries.localDate());
        if (date == null) {
            int year = field(parsed, ChronoField.YEAR, 1970);
            date = parsed.isSupported(ChronoField.DAY_OF_YEAR)
                    ? LocalDate.ofYearDay(year, parsed.get(ChronoField.DAY_OF_YEAR))
                    : LocalDate.of(
                            year,
                            field(parsed, ChronoField.MONTH_OF_YEAR, 1),
                            field(parsed, ChronoField.DAY_OF_MONTH, 1));
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null) {
            int hour = field(parsed, ChronoField.HOUR_OF_AMPM, 0) + 12 * field(parsed, ChronoField.AMPM_OF_DAY, 0);
            time = LocalTime.of(
                    field(parsed, ChronoField.HOUR_OF_DAY, hour),
                    field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
                    field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
                    field(parsed, ChronoField.NANO_OF_SECOND, 0));
        }
        return date.atTime(time);
    }

    private static int field(TemporalAccessor parsed, ChronoField field, int otherwise) {
        return parsed.isSupported(field) ? parsed.get(field) : otherwise;
    }

    private static boolean hasAny(String pattern, String letters) {
        return pattern.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
    }

    static DateTimeFormatter formatter(String pattern, boolean parsing) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        StringBuilder pending = new StringBuilder();
        boolean hasEra = pattern.replaceAll("'[^']*'", "").contains("G");
        boolean quoted = false;
        try {
            int start = 0;
            while (start < pattern.length()) {
                char letter = pattern.charAt(start);
                int end = start + 1;
                while (letter != '\'' && end < pattern.length() && pattern.charAt(end) == letter) {
                    end++;
                }
                String run = pattern.substring(start, end);
                start = end;
                quoted ^= letter == '\'';
                if (quoted || !Character.isLetter(letter) || letter > 'z') {
                    pending.append(run);
                } else if ((DATE_LETTERS + HOUR_LETTERS + OTHER_LETTERS).indexOf(letter) < 0) {
                    throw new IllegalArgumentException("it has the letter " + letter);
                } else if (letter == 'S' && parsing) {
                    builder.appendPattern(pending.toString())
                            .appendFraction(ChronoField.NANO_OF_SECOND, 1, run.length(), false);
                    pending.setLength(0);
                } else {
                    pending.append(hasEra ? run : run.replace('y', 'u'));
                }
            }
            return builder.appendPattern(pending.toString())
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw new InvalidCallException("\"" + pattern + "\" is not a date pattern: " + e.getMessage() + ".", e);
        }
    }
}
