package dev.silt.columnar.rows;

import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampType;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Date;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts {@link Date} and its subclasses in {@code java.sql}. JDBC defines their dates and times of day in the JVM's
 * default zone. This is a separate class so that {@code java.sql} is loaded only when such a value occurs.
 */
@SuppressWarnings({"JavaUtilDate", "JavaLocalTimeGetNano", "JavaInstantGetSecondsGetNano"})
final class SqlTimes {
    private static final int MILLIS_PER_SECOND = 1000;
    private static final int NANOS_PER_MILLI = 1_000_000;

    private SqlTimes() {}

    static DataType type(Class<?> type) {
        if (java.sql.Date.class.isAssignableFrom(type)) {
            return DateType.DATE;
        }
        return Time.class.isAssignableFrom(type) ? StringType.STRING : TimestampType.TIMESTAMP;
    }

    static Object toJavaTime(Date value, boolean local) {
        if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        } else if (value instanceof Time time) {
            return time.toLocalTime().withNano(Math.floorMod(time.getTime(), MILLIS_PER_SECOND) * NANOS_PER_MILLI);
        }
        return local && value instanceof Timestamp timestamp ? timestamp.toLocalDateTime() : value.toInstant();
    }

    /** As {@link ScalarConversion#find}, for a class that extends {@link Date}. */
    static @Nullable UnaryOperator<Object> conversion(Kind from, Class<?> to) {
        if (to == java.sql.Date.class && from == Kind.DATE) {
            return value -> java.sql.Date.valueOf((LocalDate) value);
        } else if (to == Time.class && from == Kind.STRING) {
            return value -> {
                LocalTime time = LocalTime.parse((String) value);
                return new Time(Time.valueOf(time).getTime() + wholeMillis(time.getNano()));
            };
        } else if (to == Timestamp.class && from == Kind.TIMESTAMP) {
            return value -> Timestamp.from((Instant) value);
        } else if (to == Timestamp.class && from == Kind.TIMESTAMP_NTZ) {
            return value -> Timestamp.valueOf((LocalDateTime) value);
        } else if (to == Date.class && from == Kind.TIMESTAMP) {
            // A Date has only milliseconds, so return its subclass Timestamp for a finer time.
            return value -> ((Instant) value).getNano() % NANOS_PER_MILLI == 0
                    ? Date.from((Instant) value)
                    : Timestamp.from((Instant) value);
        }
        return null;
    }

    private static int wholeMillis(int nanos) {
        if (nanos % NANOS_PER_MILLI != 0) {
            throw new ArithmeticException();
        }
        return nanos / NANOS_PER_MILLI;
    }
}
