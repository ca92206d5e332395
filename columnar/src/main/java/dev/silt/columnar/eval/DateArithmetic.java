package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.expression.Interval;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds sums and differences of dates and timestamps. */
final class DateArithmetic {
    private static final DataType DATE = DateType.DATE;
    private static final DataType INT = IntegerType.INTEGER;
    private static final DataType TIMESTAMP = TimestampType.TIMESTAMP;

    private DateArithmetic() {}

    static @Nullable Node bind(Arguments call) {
        return switch (call.name()) {
            case "date_add", "dateadd" -> addDays(call.count(2), 0, "+");
            case "date_sub" -> addDays(call.count(2), 0, "-");
            case "datediff", "date_diff" -> sum("-", call.count(2).as(0, DATE), retyped(call.as(1, DATE), INT));
            case "add_months" ->
                Rowwise.monotone(
                        call.name(),
                        DATE,
                        call.typed(DATE, INT),
                        values -> ((LocalDate) values[0]).plusMonths((int) values[1]));
            case "timestampadd", "timestampdiff" -> inUnits(call.count(3));
            case "unix_date" -> retyped(call.count(1).as(0, DATE), INT);
            case "date_from_unix_date" -> retyped(call.count(1).as(0, INT), DATE);
            case "months_between" ->
                Rowwise.of(
                        call.name(),
                        DoubleType.DOUBLE,
                        call.typed(TIMESTAMP, TIMESTAMP),
                        values ->
                                monthsBetween(Values.micros((Instant) values[0]), Values.micros((Instant) values[1])));
            default -> null;
        };
    }

    private static Node inUnits(Arguments call) {
        String name = String.valueOf(call.constant(0, StringType.STRING));
        CalendarUnit unit = CalendarUnit.named(name);
        if (unit == null) {
            throw new InvalidCallException(call.name() + " takes a unit from MICROSECOND to YEAR, not " + name + ".");
        }
        if (call.name().equals("timestampdiff")) {
            return Rowwise.of(
                    call.name(), LongType.LONG, List.of(call.as(1, TIMESTAMP), call.as(2, TIMESTAMP)), values -> {
                        LocalDateTime start = LocalDateTime.ofInstant((Instant) values[0], ZoneOffset.UTC);
                        LocalDateTime end = LocalDateTime.ofInstant((Instant) values[1], ZoneOffset.UTC);
                        return unit.months > 0
                                ? ChronoUnit.MONTHS.between(start, end) / unit.months
                                : ChronoUnit.MICROS.between(start, end) / unit.micros;
                    });
        }
        Node time = call.get(2).kind == Kind.TIMESTAMP_NTZ ? call.get(2) : call.as(2, TIMESTAMP);
        return Rowwise.of(call.name(), time.type, List.of(call.as(1, LongType.LONG), time), values -> {
            long count = (long) values[0];
            long moved = plusMonths(Values.toLong(time.type, values[1]), Math.multiplyExact(count, unit.months));
            return Values.fromLong(time.type, Math.addExact(moved, Math.multiplyExact(count, unit.micros)));
        });
    }

    /**
     * Binds the difference of two dates or timestamps in microseconds. Spark gives an interval, which Silt lacks as a
     * type.
     */
    static Node microsBetween(Node end, Node start) {
        return Objects.requireNonNull(Arithmetic.bind(new Arguments(
                "-",
                List.of(
                        retyped(Coercion.implicit(end, TIMESTAMP), LongType.LONG),
                        retyped(Coercion.implicit(start, TIMESTAMP), LongType.LONG)))));
    }

    private static long plusMonths(long micros, long months) {
        long days = Days.ofMicros(micros);
        return Math.addExact(micros, Math.multiplyExact(addMonths(days, months) - days, Days.MICROS_PER_DAY));
    }

    /** The operators + and - where a side is a date or timestamp. */
    static Node addDays(Arguments call) {
        boolean subtract = call.name().equals("-");
        int dateIndex = subtract || call.get(0).kind == Kind.DATE ? 0 : 1;
        if (call.get(dateIndex).kind != Kind.DATE || !Cast.isIntegral(call.get(1 - dateIndex).kind)) {
            throw new InvalidCallException(
                    "Only an INTERVAL, or for a date a number of days, can be added to or subtracted from a date or timestamp. A difference can be compared with an INTERVAL; for a number use datediff or timestampdiff.");
        }
        return addDays(call, dateIndex, call.name());
    }

    private static Node addDays(Arguments call, int dateIndex, String operator) {
        Kind days = call.get(1 - dateIndex).kind;
        if (days == Kind.LONG || !(Cast.isIntegral(days) || days == Kind.STRING)) {
            throw call.refuse(1 - dateIndex, "an INT number of days");
        }
        return retyped(sum(operator, call.as(dateIndex, DATE), call.as(1 - dateIndex, INT)), DATE);
    }

    private static Node sum(String operator, Node date, Node days) {
        return Objects.requireNonNull(Arithmetic.bind(new Arguments(operator, List.of(retyped(date, INT), days))));
    }

    /** Reinterprets a value's long as another type without converting it, such as a date as its days since 1970. */
    private static Node retyped(Node value, DataType type) {
        return Apply.strict(
                type,
                List.of(value),
                true,
                inputs -> new LongVector(type, inputs[0].size(), ((LongVector) inputs[0]).values(), null));
    }

    static Node addInterval(Node value, Interval interval, boolean subtract) {
        long sign = subtract ? -1 : 1;
        long months = sign * interval.months();
        if (value.kind == Kind.DATE && !interval.timed()) {
            long days = sign * (interval.micros() / Days.MICROS_PER_DAY);
            return LongFunctions.of(
                    DATE, List.of(value), true, date -> Math.toIntExact(addMonths(date, months) + days));
        }
        Node timestamp = value.kind == Kind.TIMESTAMP_NTZ ? value : Coercion.implicit(value, TIMESTAMP);
        // Adding months is not monotone: 30 January 23:00 and 31 January 01:00 both move to 28 February, and swap
        // order.
        Node sum = LongFunctions.of(
                timestamp.type,
                List.of(timestamp),
                months == 0,
                micros -> Math.addExact(plusMonths(micros, months), Math.multiplyExact(sign, interval.micros())));
        return value.kind == Kind.STRING && value != Constant.UNTYPED_NULL
                ? Coercion.cast(sum, StringType.STRING)
                : sum;
    }

    private static long addMonths(long days, long months) {
        return months == 0
                ? days
                : LocalDate.ofEpochDay(days).plusMonths(months).toEpochDay();
    }

    /**
     * Spark's {@code months_between}. The result is an integer if both are the same day of the month or both the last
     * day. Otherwise the fraction assumes months of 31 days.
     */
    private static double monthsBetween(long endMicros, long startMicros) {
        LocalDate end = LocalDate.ofEpochDay(Days.ofMicros(endMicros));
        LocalDate start = LocalDate.ofEpochDay(Days.ofMicros(startMicros));
        double months = (end.getYear() - start.getYear()) * 12.0 + end.getMonthValue() - start.getMonthValue();
        int days = end.getDayOfMonth() - start.getDayOfMonth();
        if (days == 0
                || (end.getDayOfMonth() == end.lengthOfMonth() && start.getDayOfMonth() == start.lengthOfMonth())) {
            return months;
        }
        long seconds = days * 86_400L + secondOfDay(endMicros) - secondOfDay(startMicros);
        return (double) Math.round((months + (double) seconds / (31 * 86_400)) * 1e8) / 1e8;
    }

    private static long secondOfDay(long micros) {
        return Math.floorMod(micros, Days.MICROS_PER_DAY) / Days.MICROS_PER_SECOND;
    }
}
