package dev.silt.columnar.rows;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts the value of {@link Vector#get} to the class of a record's component, where that loses nothing. */
final class ScalarConversion {
    private ScalarConversion() {}

    /**
     * The conversion, or null if there is none. It throws {@link ArithmeticException}, {@link DateTimeException} or {@link
     * IllegalArgumentException} for a value that the class cannot hold.
     */
    static @Nullable UnaryOperator<Object> find(DataType type, Class<?> component) {
        Class<?> to = MethodType.methodType(component).wrap().returnType();
        DataType natural = JavaTypes.scalar(to);
        Kind kind = Kind.of(type);
        if (to == Object.class) {
            return value -> value;
        }
        if (natural == null) {
            return toOther(kind, to);
        }
        boolean whole = Cast.isIntegral(kind);
        if (natural instanceof DecimalType && type instanceof DecimalType) {
            return to == BigInteger.class ? value -> ((BigDecimal) value).toBigIntegerExact() : value -> value;
        }
        if (kind == Kind.VARIANT && to == String.class) {
            return Object::toString;
        }
        if (Kind.of(natural) == kind) {
            return sameKind(to);
        }
        if (to == Double.class && (kind == Kind.FLOAT || (whole && kind != Kind.LONG))) {
            return value -> ((Number) value).doubleValue();
        }
        return whole ? fromWhole(to) : null;
    }

    /** Finds the conversion to one of the classes that {@link JdkValues} writes. */
    @SuppressWarnings("UnnecessaryStringBuilder") // It is what the property is declared as.
    private static @Nullable UnaryOperator<Object> toOther(Kind kind, Class<?> to) {
        if (Date.class.isAssignableFrom(to)) {
            return SqlTimes.conversion(kind, to);
        } else if (kind == Kind.STRING && to == CharSequence.class) {
            return value -> value;
        } else if (kind == Kind.STRING && to == StringBuilder.class) {
            return value -> new StringBuilder((String) value);
        } else if (kind == Kind.STRING && to == LocalTime.class) {
            return value -> LocalTime.parse((String) value);
        } else if (kind == Kind.BINARY && to == ByteBuffer.class) {
            return value -> ByteBuffer.wrap((byte[]) value);
        } else if (Cast.isIntegral(kind) && to == Duration.class) {
            return value -> Duration.of(((Number) value).longValue(), ChronoUnit.MICROS);
        } else if (Cast.isDecimal(kind) && to == Duration.class) {
            return value -> {
                BigDecimal[] seconds = ((BigDecimal) value).movePointLeft(6).divideAndRemainder(BigDecimal.ONE);
                return Duration.ofSeconds(
                        seconds[0].longValueExact(),
                        seconds[1].movePointRight(9).longValueExact());
            };
        }
        return null;
    }

    private static UnaryOperator<Object> sameKind(Class<?> to) {
        if (to.isEnum()) {
            Map<String, Object> constants = new HashMap<>();
            for (Object constant : to.getEnumConstants()) {
                constants.put(((Enum<?>) constant).name(), constant);
            }
            return value ->
                    Optional.ofNullable(constants.get((String) value)).orElseThrow(IllegalArgumentException::new);
        } else if (to == UUID.class) {
            return value -> UUID.fromString((String) value);
        } else if (to == Character.class) {
            return value -> {
                if (((String) value).length() != 1) {
                    throw new IllegalArgumentException();
                }
                return ((String) value).charAt(0);
            };
        } else if (to == OffsetDateTime.class) {
            return value -> ((Instant) value).atOffset(ZoneOffset.UTC);
        } else if (to == ZonedDateTime.class) {
            return value -> ((Instant) value).atZone(ZoneOffset.UTC);
        }
        return value -> value;
    }

    private static @Nullable UnaryOperator<Object> fromWhole(Class<?> to) {
        if (to == Long.class) {
            return value -> ((Number) value).longValue();
        } else if (to == Integer.class) {
            return value -> Math.toIntExact(((Number) value).longValue());
        } else if (to == Short.class) {
            return value -> decimal(value).shortValueExact();
        } else if (to == Byte.class) {
            return value -> decimal(value).byteValueExact();
        } else if (to == BigInteger.class) {
            return value -> decimal(value).toBigInteger();
        }
        return to == BigDecimal.class ? ScalarConversion::decimal : null;
    }

    private static BigDecimal decimal(Object whole) {
        return BigDecimal.valueOf(((Number) whole).longValue());
    }
}
