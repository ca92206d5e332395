package dev.silt.columnar.vector;

import dev.silt.columnar.UnsupportedFeatureException;
import io.delta.kernel.types.ArrayType;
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
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.util.Map;

/** Delta's types as an enum, since Kernel's type classes cannot be switched on. */
public enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    /** A decimal of up to 18 digits. */
    DECIMAL,
    /** A decimal of 19 to 38 digits. */
    WIDE_DECIMAL,
    STRING,
    BINARY,
    /** Semi-structured values. A vector holds each as its metadata and then its value, in Parquet's variant encoding. */
    VARIANT,
    STRUCT,
    ARRAY,
    MAP;

    private static final int LONG_DIGITS = 18;
    private static final Map<Class<?>, Kind> BY_CLASS = Map.ofEntries(
            Map.entry(BooleanType.class, BOOLEAN),
            Map.entry(ByteType.class, BYTE),
            Map.entry(ShortType.class, SHORT),
            Map.entry(IntegerType.class, INT),
            Map.entry(LongType.class, LONG),
            Map.entry(FloatType.class, FLOAT),
            Map.entry(DoubleType.class, DOUBLE),
            Map.entry(DateType.class, DATE),
            Map.entry(TimestampType.class, TIMESTAMP),
            Map.entry(TimestampNTZType.class, TIMESTAMP_NTZ),
            Map.entry(StringType.class, STRING),
            Map.entry(BinaryType.class, BINARY),
            Map.entry(VariantType.class, VARIANT),
            Map.entry(StructType.class, STRUCT),
            Map.entry(ArrayType.class, ARRAY),
            Map.entry(MapType.class, MAP));

    /**
     * Returns the kind of a Delta type.
     *
     * @throws UnsupportedFeatureException if Silt does not support the type
     */
    public static Kind of(DataType type) {
        if (type instanceof DecimalType decimal) {
            return decimal.getPrecision() <= LONG_DIGITS ? DECIMAL : WIDE_DECIMAL;
        }
        Kind kind = BY_CLASS.get(type.getClass());
        if (kind == null) {
            throw new UnsupportedFeatureException("Silt does not support the type " + type + ".");
        }
        return kind;
    }

    /** Returns whether values of this kind are held in a {@link BytesVector}. */
    public boolean isBytes() {
        return this == STRING || this == BINARY || this == WIDE_DECIMAL || this == VARIANT;
    }

    /** Returns whether this is STRUCT, ARRAY or MAP. */
    public boolean isNested() {
        return this == STRUCT || this == ARRAY || this == MAP;
    }

    /** Returns whether this kind is neither nested nor VARIANT, so that its values have an order, a min and a max. */
    public boolean isOrderedScalar() {
        return !isNested() && this != VARIANT;
    }

    /** Returns whether this is FLOAT or DOUBLE. */
    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }
}
