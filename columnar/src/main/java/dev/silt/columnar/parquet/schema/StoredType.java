package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.Limits;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.vector.Kind;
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
import java.time.temporal.ChronoUnit;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The Delta type of a primitive Parquet column, and how its values are stored.
 *
 * @param width the bytes in one plain value, or 0 where that varies or is under a byte
 */
public record StoredType(DataType type, Type physical, int width, Unit unit) {

    /** What a stored number means, where the Delta type alone does not say. */
    public enum Unit {
        AS_IS,
        UNSIGNED,
        MILLIS,
        NANOS
    }

    /**
     * Maps a primitive schema element to its Delta type, or throws {@link UnsupportedFeatureException} if none fits.
     */
    public static StoredType of(SchemaElement element) {
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        ConvertedType converted = element.getConverted_type();
        if (logical.isSetDECIMAL()) {
            return decimal(
                    element,
                    logical.getDECIMAL().getPrecision(),
                    logical.getDECIMAL().getScale());
        }
        if (logical.isSetTIMESTAMP()) {
            TimeUnit unit = logical.getTIMESTAMP().getUnit();
            return of(
                    element,
                    Type.INT64,
                    logical.getTIMESTAMP().isIsAdjustedToUTC()
                            ? TimestampType.TIMESTAMP
                            : TimestampNTZType.TIMESTAMP_NTZ,
                    unit.isSetMILLIS() ? Unit.MILLIS : unit.isSetNANOS() ? Unit.NANOS : Unit.AS_IS);
        }
        if (logical.isSetINTEGER()) {
            IntType integer = logical.getINTEGER();
            return integer(element, integer.getBitWidth(), integer.isIsSigned());
        }
        if (logical.isSetSTRING() || logical.isSetENUM() || logical.isSetJSON()) {
            return of(element, Type.BYTE_ARRAY, StringType.STRING, Unit.AS_IS);
        }
        if (logical.isSetDATE()) {
            return of(element, Type.INT32, DateType.DATE, Unit.AS_IS);
        }
        if (logical.isSetTIME() || logical.isSetFLOAT16()) {
            throw noDeltaType(logical.getSetField().getFieldName());
        }
        return converted == null ? bare(element) : converted(element, converted);
    }

    /** The unit of a column of times of day, for which Delta has no type; null for any other column. */
    public static @Nullable ChronoUnit timeOfDayUnit(SchemaElement element) {
        if (element.isSetLogicalType() && element.getLogicalType().isSetTIME()) {
            TimeUnit unit = element.getLogicalType().getTIME().getUnit();
            return unit.isSetMILLIS() ? ChronoUnit.MILLIS : unit.isSetNANOS() ? ChronoUnit.NANOS : ChronoUnit.MICROS;
        }
        ConvertedType converted = element.getConverted_type();
        return converted == ConvertedType.TIME_MILLIS
                ? ChronoUnit.MILLIS
                : converted == ConvertedType.TIME_MICROS ? ChronoUnit.MICROS : null;
    }

    /** Whether a column has no type and so only nulls, as Arrow writes a column in which it saw no value. */
    public static boolean isUntyped(SchemaElement element) {
        return element.isSetLogicalType() && element.getLogicalType().isSetUNKNOWN();
    }

    private static StoredType converted(SchemaElement element, ConvertedType converted) {
        return switch (converted) {
            case UTF8, ENUM, JSON -> of(element, Type.BYTE_ARRAY, StringType.STRING, Unit.AS_IS);
            case BSON -> bare(element);
            case DECIMAL -> decimal(element, element.getPrecision(), element.getScale());
            case DATE -> of(element, Type.INT32, DateType.DATE, Unit.AS_IS);
            case TIMESTAMP_MILLIS -> of(element, Type.INT64, TimestampType.TIMESTAMP, Unit.MILLIS);
            case TIMESTAMP_MICROS -> of(element, Type.INT64, TimestampType.TIMESTAMP, Unit.AS_IS);
            case INT_8, UINT_8 -> integer(element, 8, converted == ConvertedType.INT_8);
            case INT_16, UINT_16 -> integer(element, 16, converted == ConvertedType.INT_16);
            case INT_32, UINT_32 -> integer(element, 32, converted == ConvertedType.INT_32);
            case INT_64, UINT_64 -> integer(element, 64, converted == ConvertedType.INT_64);
            default -> throw noDeltaType(converted.name());
        };
    }

    /** Returns the type that follows from the physical type alone, ignoring any logical type annotation. */
    public static StoredType bare(SchemaElement element) {
        DataType type = switch (element.getType()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case INT32 -> IntegerType.INTEGER;
            case INT64 -> LongType.LONG;
            case INT96 -> TimestampType.TIMESTAMP;
            case FLOAT -> FloatType.FLOAT;
            case DOUBLE -> DoubleType.DOUBLE;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> BinaryType.BINARY;
        };
        return of(element, element.getType(), type, Unit.AS_IS);
    }

    /** An unsigned integer takes the next wider type. */
    private static StoredType integer(SchemaElement element, int bits, boolean signed) {
        DataType type = switch (signed ? bits : 2 * bits) {
            case 8 -> ByteType.BYTE;
            case 16 -> ShortType.SHORT;
            case 32 -> IntegerType.INTEGER;
            case 64 -> LongType.LONG;
            default -> new DecimalType(20, 0);
        };
        DamagedDataException.check(bits == 8 || bits == 16 || bits == 32 || bits == 64, "an integer has an odd width");
        return of(element, bits == 64 ? Type.INT64 : Type.INT32, type, signed ? Unit.AS_IS : Unit.UNSIGNED);
    }

    private static StoredType decimal(SchemaElement element, int precision, int scale) {
        if (precision > Limits.DECIMAL_DIGITS || scale < 0) {
            throw noDeltaType("DECIMAL(" + precision + "," + scale + ")");
        }
        DamagedDataException.check(precision > 0 && scale <= precision, "a decimal type is impossible");
        DecimalType type = new DecimalType(precision, scale);
        Type physical = element.getType();
        boolean fits = switch (physical) {
            case INT32, INT64 -> Kind.of(type) == Kind.DECIMAL;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> true;
            default -> false;
        };
        DamagedDataException.check(fits, "a decimal type does not fit its physical type");
        return of(element, physical, type, Unit.AS_IS);
    }

    private static StoredType of(SchemaElement element, Type physical, DataType type, Unit unit) {
        DamagedDataException.check(element.getType() == physical, "a logical type does not fit its physical type");
        int width = switch (physical) {
            case BOOLEAN, BYTE_ARRAY -> 0;
            case INT32, FLOAT -> 4;
            case INT64, DOUBLE -> 8;
            case INT96 -> 12;
            case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
        DamagedDataException.check(
                width > 0 || physical != Type.FIXED_LEN_BYTE_ARRAY, "a fixed length is not positive");
        return new StoredType(type, physical, width, unit);
    }

    private static UnsupportedFeatureException noDeltaType(String parquetType) {
        return new UnsupportedFeatureException("Delta has no type for Parquet's " + parquetType);
    }
}
