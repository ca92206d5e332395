package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds the functions that extract fields from dates and timestamps, truncate them and convert them. */
final class DateFunctions {
    private static final DataType DATE = DateType.DATE;
    private static final DataType TIMESTAMP = TimestampType.TIMESTAMP;
    private static final DataType INT = IntegerType.INTEGER;
    private static final DataType STRING = StringType.STRING;

    private DateFunctions() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "year" -> LongFunctions.of(INT, call.typed(DATE), true, Days::year);
            case "quarter" -> CalendarField.of(call.typed(DATE), CalendarUnit.YEAR, days -> (Days.month(days) + 2) / 3);
            case "month" -> CalendarField.of(call.typed(DATE), CalendarUnit.YEAR, Days::month);
            case "day", "dayofmonth" -> CalendarField.of(call.typed(DATE), CalendarUnit.MONTH, Days::dayOfMonth);
            case "dayofyear" ->
                LongFunctions.of(INT, call.typed(DATE), false, days -> days - CalendarUnit.YEAR.floorDays(days) + 1);
            case "dayofweek" -> LongFunctions.of(INT, call.typed(DATE), false, days -> Math.floorMod(days + 4, 7) + 1);
            case "weekday" -> LongFunctions.of(INT, call.typed(DATE), false, days -> Math.floorMod(days + 3, 7));
            case "weekofyear" ->
                LongFunctions.of(
                        INT,
                        call.typed(DATE),
                        false,
                        days -> LocalDate.ofEpochDay(days).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            case "last_day" ->
                LongFunctions.of(
                        DATE,
                        call.typed(DATE),
                        true,
                        days -> days - Days.dayOfMonth(days) + Days.inMonth(Days.year(days), Days.month(days)));
            case "hour" -> clockField(call, Days.MICROS_PER_HOUR, 24);
            case "minute" -> clockField(call, Days.MICROS_PER_MINUTE, 60);
            case "second" -> clockField(call, Days.MICROS_PER_SECOND, 60);
            case "date_part", "datepart" -> part(call.count(2));
            case "trunc" -> truncate(call.count(2).as(0, DATE), call, 1);
            case "date_trunc" -> truncate(call.count(2).as(1, TIMESTAMP), call, 0);

            case "to_date" -> convert(call, DATE, false);
            case "to_timestamp" -> convert(call, TIMESTAMP, false);
            case "try_to_timestamp" -> convert(call, TIMESTAMP, true);
            case "to_timestamp_ntz" -> convert(call, TimestampNTZType.TIMESTAMP_NTZ, false);
            case "date_format" ->
                DatePatterns.format(call.count(2).as(0, TIMESTAMP), (String) call.constant(1, STRING));
            case "from_unixtime" ->
                DatePatterns.format(
                        fromEpoch(call.count(1, 2).as(0, LongType.LONG), Days.MICROS_PER_SECOND),
                        patternOrDefault(call));
            case "unix_timestamp", "to_unix_timestamp" -> unixTimestamp(call.count(1, 2));
            case "unix_seconds" -> toEpoch(call.typed(TIMESTAMP).get(0), Days.MICROS_PER_SECOND);
            case "unix_millis" -> toEpoch(call.typed(TIMESTAMP).get(0), 1000);
            case "unix_micros" -> toEpoch(call.typed(TIMESTAMP).get(0), 1);

            case "timestamp_seconds" ->
                Cast.isIntegral(call.count(1).get(0).kind)
                        ? fromEpoch(call.get(0), Days.MICROS_PER_SECOND)
                        : Coercion.cast(call.number(0), TIMESTAMP);
            case "timestamp_millis" -> fromEpoch(whole(call), 1000);
            case "timestamp_micros" -> fromEpoch(whole(call), 1);
            case "make_date" ->
                Rowwise.of(
                        call.name(),
                        DATE,
                        call.typed(INT, INT, INT),
                        values -> LocalDate.of((int) values[0], (int) values[1], (int) values[2]));
            case "from_utc_timestamp" ->
                Rowwise.of(
                        call.name(),
                        TIMESTAMP,
                        call.typed(TIMESTAMP, STRING),
                        values -> LocalDateTime.ofInstant((Instant) values[0], DateTimeText.zone((String) values[1]))
                                .toInstant(ZoneOffset.UTC));
            case "to_utc_timestamp" ->
                Rowwise.of(
                        call.name(),
                        TIMESTAMP,
                        call.typed(TIMESTAMP, STRING),
                        values -> LocalDateTime.ofInstant((Instant) values[0], ZoneOffset.UTC)
                                .atZone(DateTimeText.zone((String) values[1]))
                                .toInstant());
            default -> null;
        };
    }

    private static Node clockField(Arguments call, long unit, int perParent) {
        return LongFunctions.of(
                INT,
                List.of(toEpoch(call.typed(TIMESTAMP).get(0), unit)),
                false,
                units -> Math.floorMod(units, perParent));
    }

    private static Node part(Arguments call) {
        String field = String.valueOf(call.constant(0, STRING)).toLowerCase(Locale.ROOT);
        String function = switch (field) {
            case "year", "y", "years", "yr", "yrs" -> "year";
            case "quarter", "qtr" -> "quarter";
            case "month", "mon", "mons", "months" -> "month";
            case "week", "w", "weeks" -> "weekofyear";
            case "day", "d", "days" -> "day";
            case "dayofweek", "dow" -> "dayofweek";
            case "doy" -> "dayofyear";
            case "hour", "h", "hours", "hr", "hrs" -> "hour";
            case "minute", "m", "min", "mins", "minutes" -> "minute";
            case "second", "s", "sec", "seconds", "secs" -> "second";
            default -> throw new InvalidCallException("Silt cannot extract the field \"" + field + "\".");
        };
        return function.equals("second")
                ? LongFunctions.of(
                        new DecimalType(8, 6),
                        List.of(call.as(1, TIMESTAMP)),
                        false,
                        micros -> Math.floorMod(micros, Days.MICROS_PER_MINUTE))
                : Objects.requireNonNull(bind(new Arguments(function, List.of(call.get(1)))));
    }

    private static Node truncate(Node value, Arguments call, int unitIndex) {
        CalendarUnit unit = CalendarUnit.named(String.valueOf(call.constant(unitIndex, STRING)));
        if (unit == null || (value.kind == Kind.DATE && unit.compareTo(CalendarUnit.WEEK) < 0)) {
            return Constant.nullOf(value.type);
        }
        if (value.kind == Kind.DATE) {
            return LongFunctions.of(DATE, List.of(value), true, days -> Math.toIntExact(unit.floorDays(days)));
        }
        return unit.compareTo(CalendarUnit.DAY) <= 0
                ? fromEpoch(toEpoch(value, unit.micros), unit.micros)
                : fromEpoch(
                        LongFunctions.of(
                                LongType.LONG, List.of(toEpoch(value, Days.MICROS_PER_DAY)), true, unit::floorDays),
                        Days.MICROS_PER_DAY);
    }

    private static Node convert(Arguments call, DataType type, boolean orNull) {
        Node value = call.count(1, 2).get(0);
        return call.size() == 1 || Cast.isTemporal(value.kind)
                ? Coercion.cast(value, type, orNull)
                : DatePatterns.parse(call.name(), call.as(0, STRING), (String) call.constant(1, STRING), type, orNull);
    }

    /** Binds {@code unix_timestamp}, which rounds towards 1970, whereas {@code unix_seconds} rounds down. */
    private static Node unixTimestamp(Arguments call) {
        Node timestamp = call.get(0).kind == Kind.STRING
                ? DatePatterns.parse(call.name(), call.get(0), patternOrDefault(call), TIMESTAMP, false)
                : call.as(0, TIMESTAMP);
        return LongFunctions.of(LongType.LONG, List.of(timestamp), true, micros -> micros / Days.MICROS_PER_SECOND);
    }

    private static @Nullable String patternOrDefault(Arguments call) {
        return call.size() == 1 ? "yyyy-MM-dd HH:mm:ss" : (String) call.constant(1, STRING);
    }

    private static Node toEpoch(Node timestamp, long unit) {
        return Apply.strict(LongType.LONG, List.of(timestamp), true, inputs -> {
            long[] micros = ((LongVector) inputs[0]).values();
            long[] units = new long[inputs[0].size()];
            for (int row = 0; row < units.length; row++) {
                units[row] = Math.floorDiv(micros[row], unit);
            }
            return LongVector.of(LongType.LONG, units);
        });
    }

    private static Node fromEpoch(Node count, long unit) {
        return LongFunctions.of(TIMESTAMP, List.of(count), true, units -> Math.multiplyExact(units, unit));
    }

    private static Node whole(Arguments call) {
        if (!Cast.isIntegral(call.count(1).get(0).kind) && call.get(0).kind != Kind.STRING) {
            throw call.refuse(0, "a whole number");
        }
        return call.as(0, LongType.LONG);
    }
}
