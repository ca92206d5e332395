package dev.silt.columnar.compute;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.variant.JavaVariants;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.variant.VariantJson;
import dev.silt.columnar.variant.VariantPath;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.parquet.variant.Variant;
import org.jspecify.annotations.Nullable;

/** Spark's casts from and to VARIANT. A row that fails gives an {@link EvaluationException}. */
public final class VariantCast {
    private static final VariantPath WHOLE = new VariantPath(List.of());
    private static final long LARGEST_SECONDS = Long.MAX_VALUE / Days.MICROS_PER_SECOND;

    private final boolean orNull;

    private VariantCast(boolean orNull) {
        this.orNull = orNull;
    }

    /** Whether a variant can be cast to the type, and a value of the type be put in one: maps need keys that are strings. */
    public static boolean holds(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream().allMatch(field -> holds(field.getDataType()));
        } else if (type instanceof MapType map) {
            return map.getKeyType() instanceof StringType && holds(map.getValueType());
        }
        return !(type instanceof ArrayType array) || holds(array.getElementType());
    }

    /**
     * Returns whether a cast exists, given that one of the types is VARIANT. Spark casts no struct or map to a variant,
     * because a variant object does not keep the order of its keys.
     */
    static boolean exists(DataType from, DataType to) {
        if (from instanceof ArrayType array) {
            return exists(array.getElementType(), to);
        }
        return from instanceof VariantType ? holds(to) : !Kind.of(from).isNested();
    }

    static Vector cast(Vector vector, DataType type, boolean orNull) {
        return type instanceof VariantType ? toVariants(vector) : get((BytesVector) vector, row -> WHOLE, type, orNull);
    }

    /** Each value as a variant. Structs and maps become objects. */
    public static Vector toVariants(Vector vector) {
        return build(vector, row -> JavaVariants.encode(vector.get(row), unknown -> null));
    }

    /** A variant, or null, for each row of {@code rows} that is not null. {@code bytes} may throw {@link BadInputException}. */
    public static Vector build(Vector rows, IntFunction<byte @Nullable []> bytes) {
        BytesBuilder variants = new BytesBuilder(VariantType.VARIANT, rows.size());
        for (int row = 0; row < rows.size(); row++) {
            try {
                byte[] variant = rows.isNull(row) ? null : bytes.apply(row);
                if (variant == null) {
                    variants.appendNull();
                } else {
                    variants.append(variant, 0, variant.length);
                }
            } catch (BadInputException e) {
                throw EvaluationException.of(row, e);
            }
        }
        return variants.build();
    }

    /**
     * The part of each variant at its row's path, as a value of the type. It is null where there is no such part.
     *
     * @param orNull whether a part that does not fit the type is null too
     */
    public static Vector get(BytesVector variants, IntFunction<VariantPath> paths, DataType type, boolean orNull) {
        VariantCast cast = new VariantCast(orNull);
        VectorBuilder result = VectorBuilder.of(type, variants.size());
        for (int row = 0; row < variants.size(); row++) {
            if (variants.isNull(row)) {
                result.appendNull();
                continue;
            }
            VariantPath path = paths.apply(row);
            try {
                result.appendObject(VariantBytes.read(
                        variants.data(),
                        variants.start(row),
                        variants.end(row),
                        whole -> cast.convert(path.find(whole), type)));
            } catch (BadInputException e) {
                throw EvaluationException.of(row, e);
            }
        }
        return result.build();
    }

    private @Nullable Object convert(@Nullable Variant part, DataType type) {
        if (part != null && type instanceof VariantType) {
            return VariantBytes.wrap(VariantBytes.copyOf(part));
        }
        if (part == null || part.getType() == Variant.Type.NULL) {
            return null;
        }
        Object value = switch (part.getType()) {
            case OBJECT -> type instanceof StringType ? VariantJson.format(part) : object(part, type);
            case ARRAY -> type instanceof StringType ? VariantJson.format(part) : array(part, type);
            default -> scalar(part, type);
        };
        if (value == null && !orNull) {
            String json = VariantJson.format(part);
            throw new BadInputException("The variant " + ValueText.shorten(json) + " cannot be cast to "
                    + TypeNames.sql(type) + ". Use try_variant_get or TRY_CAST to have null for such values.");
        }
        return value;
    }

    private @Nullable Object object(Variant object, DataType type) {
        if (type instanceof StructType struct) {
            Map<String, @Nullable Object> fields = new HashMap<>();
            for (StructField field : struct.fields()) {
                fields.put(field.getName(), convert(VariantPath.field(object, field.getName()), field.getDataType()));
            }
            return fields;
        }
        if (!(type instanceof MapType map)) {
            return null;
        }
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < object.numObjectElements(); i++) {
            Variant.ObjectField field = object.getFieldAtIndex(i);
            entries.put(field.key, convert(field.value, map.getValueType()));
        }
        return entries;
    }

    private @Nullable Object array(Variant array, DataType type) {
        if (!(type instanceof ArrayType target)) {
            return null;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < array.numArrayElements(); i++) {
            elements.add(convert(array.getElementAtIndex(i), target.getElementType()));
        }
        return elements;
    }

    /** The value as TRY_CAST gives it from the type that it has in the variant. */
    private static @Nullable Object scalar(Variant part, DataType type) {
        Object value = Objects.requireNonNull(JavaVariants.decode(part));
        DataType own = switch (part.getType()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case BYTE, SHORT, INT, LONG -> LongType.LONG;
            case FLOAT -> FloatType.FLOAT;
            case DOUBLE -> DoubleType.DOUBLE;
            case STRING -> StringType.STRING;
            case BINARY -> BinaryType.BINARY;
            case DATE -> DateType.DATE;
            case TIMESTAMP_TZ, TIMESTAMP_NANOS_TZ -> TimestampType.TIMESTAMP;
            case TIMESTAMP_NTZ, TIMESTAMP_NANOS_NTZ -> TimestampNTZType.TIMESTAMP_NTZ;
            default -> null;
        };
        if (value instanceof BigDecimal stored) {
            BigDecimal shortest = stored.stripTrailingZeros();
            value = shortest.setScale(Math.max(0, shortest.scale()), RoundingMode.UNNECESSARY);
            own = DecimalType.USER_DEFAULT;
        }
        if (own == null) {
            // Delta has no type for a UUID or a time of day.
            return type instanceof StringType ? VariantJson.text(value) : null;
        }
        if (!Cast.exists(own, type)) {
            return null;
        }
        if (value instanceof Number number) {
            return number(own, number, type);
        }
        return own.equals(type)
                ? value
                : Cast.orNull(Vector.of(own, List.of(value)), type).get(0);
    }

    private static @Nullable Object number(DataType own, Number number, DataType type) {
        // A plain CAST would clamp these seconds to the timestamp range, but a cast from a variant must fail.
        if (type instanceof TimestampType
                && number instanceof Long seconds
                && (seconds > LARGEST_SECONDS || seconds < -LARGEST_SECONDS)) {
            return null;
        }
        try {
            return ValueCast.convert(own, number, type);
        } catch (ArithmeticException | NumberFormatException e) {
            return null;
        }
    }
}
