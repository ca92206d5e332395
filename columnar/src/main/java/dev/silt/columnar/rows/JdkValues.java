package dev.silt.columnar.rows;

import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts JDK types such as Optional, Duration, Date and ByteBuffer to the few that {@link ScalarEncoder} handles. */
final class JdkValues implements RowFormat {
    @Override
    public boolean handles(Class<?> type) {
        return type == Optional.class
                || type == LocalTime.class
                || type == Duration.class
                || Date.class.isAssignableFrom(type)
                || ByteBuffer.class.isAssignableFrom(type)
                || (type != String.class && CharSequence.class.isAssignableFrom(type));
    }

    @Override
    public @Nullable Object plain(Object value, @Nullable DataType type) {
        if (value instanceof Optional<?> optional) {
            return RowFormats.plain(optional.orElse(null), type);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof Duration duration) {
            return micros(duration, type);
        } else if (value instanceof Date date) {
            return plain(SqlTimes.toJavaTime(date, type instanceof TimestampNTZType), type);
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(buffer.position(), bytes);
            return bytes;
        }
        return value instanceof CharSequence ? value.toString() : value;
    }

    @Override
    public @Nullable DataType declaredType(Class<?> type) {
        if (type == Duration.class) {
            return LongType.LONG;
        } else if (Date.class.isAssignableFrom(type)) {
            return SqlTimes.type(type);
        } else if (ByteBuffer.class.isAssignableFrom(type)) {
            return BinaryType.BINARY;
        }
        return type == Optional.class ? null : StringType.STRING;
    }

    /** Converts a duration to microseconds, rounded down unless the column is a decimal that can hold a fraction. */
    private static Object micros(Duration duration, @Nullable DataType type) {
        if (type instanceof DecimalType decimal && decimal.getScale() > 0) {
            return BigDecimal.valueOf(duration.getSeconds(), -6).add(BigDecimal.valueOf(duration.getNano(), 3));
        }
        try {
            return Values.micros(Instant.EPOCH.plus(duration));
        } catch (ArithmeticException | DateTimeException e) {
            throw new BadValueException(0, duration + " has more microseconds than a BIGINT holds");
        }
    }
}
