package dev.silt.avro;

import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Entries;
import dev.silt.columnar.rows.ForeignTypes;
import dev.silt.columnar.rows.RowFormats;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Converts Avro's values to plain Java ones. A generic record has a logical type as its underlying number or bytes. A
 * generated record may already have a {@code java.time} value or the like, which passes unchanged.
 */
final class AvroValues {
    /**
     * A data model with the logical types' conversions, so that it can find a union's member for a value in either
     * form.
     */
    static final GenericData MODEL = model();

    private AvroValues() {}

    /**
     * Returns the conversion for non-null values of a schema. It throws {@link BadValueException} for an invalid value.
     */
    static UnaryOperator<Object> conversion(Schema nullable) {
        Schema schema = AvroSchemas.withoutNull(nullable);
        AvroLogicalType meaning = AvroLogicalType.of(schema);
        if (meaning != AvroLogicalType.NONE) {
            return logical(meaning, schema);
        }
        return switch (schema.getType()) {
            case STRING, ENUM -> AvroValues::text;
            case FIXED -> value -> value instanceof GenericFixed fixed ? fixed.bytes() : value;
            case RECORD -> schema.getFields().isEmpty() ? value -> true : value -> value;
            case ARRAY -> array(conversion(schema.getElementType()));
            case MAP -> map(conversion(schema.getValueType()));
            case UNION -> union(schema);
            default -> value -> value;
        };
    }

    private static UnaryOperator<Object> logical(AvroLogicalType meaning, Schema schema) {
        ChronoUnit unit = meaning.unit;
        if (unit != null) {
            return value -> value instanceof Number count ? time(meaning, Duration.of(count.longValue(), unit)) : value;
        }
        return switch (meaning) {
            case DATE -> value -> value instanceof Integer days ? LocalDate.ofEpochDay(days) : value;
            case DECIMAL -> {
                int scale = ((LogicalTypes.Decimal) LogicalTypes.fromSchema(schema)).getScale();
                yield fromBytes(meaning, bytes -> new BigDecimal(new BigInteger(bytes), scale));
            }
            case BIG_DECIMAL -> fromBytes(meaning, AvroValues::bigDecimal);
            case UUID_BYTES ->
                fromBytes(meaning, bytes -> {
                    ByteBuffer halves = ByteBuffer.wrap(bytes);
                    return new UUID(halves.getLong(), halves.getLong());
                });
            default -> fromBytes(meaning, AvroValues::duration);
        };
    }

    private static Object time(AvroLogicalType meaning, Duration count) {
        if (meaning.type instanceof StringType) {
            return ForeignTypes.timeOfDay(count);
        }
        Instant instant = Instant.EPOCH.plus(count);
        return meaning.type instanceof TimestampType ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    private static UnaryOperator<Object> fromBytes(AvroLogicalType meaning, Function<byte[], Object> decode) {
        return value -> {
            Object plain = value instanceof GenericFixed fixed ? fixed.bytes() : RowFormats.plain(value, null);
            try {
                return plain instanceof byte[] bytes ? decode.apply(bytes) : value;
            } catch (NumberFormatException | BufferUnderflowException | UncheckedIOException | AvroRuntimeException e) {
                throw new BadValueException(
                        0, BadValueException.show(plain) + " are not an Avro " + meaning.logicalType);
            }
        };
    }

    private static Object bigDecimal(byte[] bytes) {
        try {
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, null);
            int length = decoder.readInt();
            if (length < 0 || length > bytes.length) {
                throw new BufferUnderflowException();
            }
            byte[] unscaled = new byte[length];
            decoder.readFixed(unscaled);
            return new BigDecimal(new BigInteger(unscaled), decoder.readInt());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Object duration(byte[] bytes) {
        ByteBuffer parts = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        return new Entries(new Object[] {
            "months", Integer.toUnsignedLong(parts.getInt()),
            "days", Integer.toUnsignedLong(parts.getInt()),
            "milliseconds", Integer.toUnsignedLong(parts.getInt())
        });
    }

    // Validate first, since toString would silently replace bytes that are not UTF-8.
    private static Object text(Object value) {
        if (value instanceof Utf8 text
                && !dev.silt.columnar.compute.Utf8.isValid(text.getBytes(), 0, text.getByteLength())) {
            throw new BadValueException(0, BadValueException.show(text) + " is not valid UTF-8");
        }
        return value.toString();
    }

    private static UnaryOperator<Object> array(UnaryOperator<Object> element) {
        return value -> {
            if (!(value instanceof Collection<?> values)) {
                return value;
            }
            List<@Nullable Object> plain = new ArrayList<>(values.size());
            values.forEach(each -> plain.add(each == null ? null : element.apply(each)));
            return plain;
        };
    }

    private static UnaryOperator<Object> map(UnaryOperator<Object> entry) {
        return value -> {
            if (!(value instanceof Map<?, ?> values)) {
                return value;
            }
            Map<@Nullable Object, @Nullable Object> plain = new LinkedHashMap<>();
            values.forEach((key, each) -> {
                Object name = key == null ? null : text(key);
                if (plain.containsKey(name)) {
                    throw new BadValueException(0, "the map has the key " + BadValueException.show(name) + " twice");
                }
                plain.put(name, each == null ? null : entry.apply(each));
            });
            return plain;
        };
    }

    private static UnaryOperator<Object> union(Schema union) {
        List<Schema> members = AvroSchemas.members(union);
        if (AvroSchemas.widerNumber(members) != null) {
            return value -> value;
        }
        List<UnaryOperator<Object>> conversions =
                members.stream().map(AvroValues::conversion).toList();
        int[] memberOfType =
                union.getTypes().stream().mapToInt(members::indexOf).toArray();
        List<String> names = IntStream.range(0, members.size())
                .mapToObj(AvroSchemas::memberName)
                .toList();
        return value -> {
            int chosen;
            try {
                chosen = memberOfType[MODEL.resolveUnion(union, value)];
            } catch (AvroRuntimeException e) {
                throw new BadValueException(0, BadValueException.show(value) + " is of no type in its Avro union");
            }
            // The other members are set to null explicitly. Otherwise a merge would keep their old values.
            @Nullable Object[] pairs = new Object[2 * names.size()];
            for (int i = 0; i < names.size(); i++) {
                pairs[2 * i] = names.get(i);
            }
            pairs[2 * chosen + 1] = conversions.get(chosen).apply(value);
            return new Entries(pairs);
        };
    }

    private static GenericData model() {
        GenericData model = new GenericData();
        Stream.of(
                        new Conversions.DecimalConversion(),
                        new Conversions.UUIDConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimeMillisConversion(),
                        new TimeConversions.TimeMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.LocalTimestampMillisConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion())
                .forEach(model::addLogicalTypeConversion);
        return model;
    }
}
