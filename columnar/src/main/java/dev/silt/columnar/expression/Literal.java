package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A constant, whose type follows from its Java class.
 *
 * @param value null, a value of a type that is not nested as from {@code Vector.get}, or a list of those. UUIDs, enums
 *     and zoned times are converted.
 * @param parameter whether it was bound to a {@code ?}, and so may be kept out of a table's history
 */
@Internal
public record Literal(@Nullable Object value, boolean parameter) implements Expression {

    public Literal {
        if (value instanceof Collection<?> values) {
            List<@Nullable Object> copy = new ArrayList<>(values.size());
            for (Object element : values) {
                copy.add(scalar(element));
            }
            value = Collections.unmodifiableList(copy);
        } else {
            value = scalar(value);
        }
    }

    /** The type of a value that is neither null nor a list. */
    public static DataType typeOf(Object value) {
        if (value instanceof BigDecimal decimal) {
            return new DecimalType(Math.max(decimal.precision(), decimal.scale()), decimal.scale());
        }
        return switch (value.getClass().getName()) {
            case "java.lang.Boolean" -> BooleanType.BOOLEAN;
            case "java.lang.Byte" -> ByteType.BYTE;
            case "java.lang.Short" -> ShortType.SHORT;
            case "java.lang.Integer" -> IntegerType.INTEGER;
            case "java.lang.Long" -> LongType.LONG;
            case "java.lang.Float" -> FloatType.FLOAT;
            case "java.lang.Double" -> DoubleType.DOUBLE;
            case "java.lang.String" -> StringType.STRING;
            case "[B" -> BinaryType.BINARY;
            case "dev.silt.columnar.variant.Variant" -> VariantType.VARIANT;
            case "java.time.LocalDate" -> DateType.DATE;
            case "java.time.Instant" -> TimestampType.TIMESTAMP;
            case "java.time.LocalDateTime" -> TimestampNTZType.TIMESTAMP_NTZ;
            default ->
                throw new InvalidCallException(
                        "A " + value.getClass().getTypeName() + " cannot be a value in an expression."
                                + " Use a number, string, boolean, byte array, Variant or java.time value, or a collection of those.");
        };
    }

    private static @Nullable Object scalar(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        Object plain = plain(value);
        DataType type = typeOf(plain);
        try {
            return Kind.of(type).isBytes()
                    ? Values.requireWhole(plain)
                    : Values.fromLong(type, Values.toLong(type, plain));
        } catch (ArithmeticException e) {
            throw new InvalidCallException(value + " is out of range for " + TypeNames.withArticle(type) + ".", e);
        }
    }

    private static Object plain(Object value) {
        if (value instanceof UUID || value instanceof CharSequence || value instanceof Character) {
            return value.toString();
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        } else if (value instanceof BigInteger integer) {
            return plain(new BigDecimal(integer));
        } else if (value instanceof BigDecimal decimal) {
            if (Math.max(0, (long) decimal.precision() - decimal.scale()) + Math.max(0, decimal.scale())
                    > Limits.DECIMAL_DIGITS) {
                throw new InvalidCallException(
                        decimal + " has more than the " + Limits.DECIMAL_DIGITS + " digits that a DECIMAL holds.");
            }
            return decimal.setScale(Math.max(0, decimal.scale()));
        }
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Literal that && parameter == that.parameter && Objects.deepEquals(value, that.value);
    }

    @Override
    public int hashCode() {
        return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
    }

    @Override
    public String toString() {
        return SqlText.of(this, false);
    }
}
