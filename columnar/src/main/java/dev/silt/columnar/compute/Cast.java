package dev.silt.columnar.compute;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spark's CAST in ANSI mode, in UTC. As in Spark, a cast to an integer truncates, and one to a decimal rounds. */
public final class Cast {
    private Cast() {}

    /** Casts a vector, and throws {@link EvaluationException} for the first row that cannot be cast. */
    public static Vector to(Vector vector, DataType type) {
        return cast(vector, require(vector.type(), type), false);
    }

    /** TRY_CAST: null where {@link #to} would fail. */
    public static Vector orNull(Vector vector, DataType type) {
        return cast(vector, require(vector.type(), type), true);
    }

    /** Returns {@code to}, or throws {@link InvalidCallException} if there is no cast between the types. */
    public static DataType require(DataType from, DataType to) {
        if (!exists(from, to)) {
            throw new InvalidCallException(
                    "There is no cast from " + TypeNames.sql(from) + " to " + TypeNames.sql(to) + ".");
        }
        return to;
    }

    public static boolean exists(DataType from, DataType to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        if (from.equals(VoidType.VOID)) {
            return true;
        } else if (source == Kind.VARIANT || target == Kind.VARIANT) {
            return VariantCast.exists(from, to);
        }
        if (from instanceof StructType fromStruct && to instanceof StructType toStruct) {
            return fromStruct.length() == toStruct.length()
                    && IntStream.range(0, toStruct.length())
                            .allMatch(i -> exists(
                                    fromStruct.at(i).getDataType(),
                                    toStruct.at(i).getDataType()));
        }
        if (source.isNested() || target.isNested()) {
            return target == Kind.STRING
                    || (source == target && exists(ListVector.elementType(from), ListVector.elementType(to)));
        }
        if (source == target || source == Kind.STRING || target == Kind.STRING) {
            return true;
        }
        return (isTemporal(source) && isTemporal(target))
                || (isNumeric(source) && castsWithNumbers(target))
                || (isNumeric(target) && castsWithNumbers(source));
    }

    public static boolean isIntegral(Kind kind) {
        return kind == Kind.BYTE || kind == Kind.SHORT || kind == Kind.INT || kind == Kind.LONG;
    }

    public static boolean isDecimal(Kind kind) {
        return kind == Kind.DECIMAL || kind == Kind.WIDE_DECIMAL;
    }

    public static boolean isNumeric(Kind kind) {
        return isIntegral(kind) || isDecimal(kind) || kind.isFloating();
    }

    public static boolean isTemporal(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
    }

    /** The largest value, unscaled, of an integral type or a decimal of up to 18 digits. */
    public static long largest(DataType type) {
        return switch (Kind.of(type)) {
            case BYTE -> Byte.MAX_VALUE;
            case SHORT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            case DECIMAL -> powerOfTen(((DecimalType) type).getPrecision()) - 1;
            default -> Long.MAX_VALUE;
        };
    }

    /** The counterpart of {@link #largest}. */
    public static long smallest(DataType type) {
        return type instanceof DecimalType ? -largest(type) : ~largest(type);
    }

    /** The digits after the point: none unless it is a decimal. */
    public static int scale(DataType type) {
        return type instanceof DecimalType decimal ? decimal.getScale() : 0;
    }

    static long powerOfTen(int exponent) {
        return BigInteger.TEN.pow(exponent).longValueExact();
    }

    private static boolean castsWithNumbers(Kind kind) {
        return isNumeric(kind) || kind == Kind.BOOLEAN || kind == Kind.TIMESTAMP;
    }

    private static Vector cast(Vector vector, DataType type, boolean orNull) {
        if (Types.equal(vector.type(), type)) {
            return vector;
        }
        if (vector.isConstant() && vector.size() > 1) {
            return cast(vector.repeated(1), type, orNull).repeated(vector.size());
        }
        if (vector.type().equals(VoidType.VOID)) {
            return Vector.repeat(type, null, vector.size());
        } else if (vector.kind() == Kind.VARIANT || type instanceof VariantType) {
            return VariantCast.cast(vector, type, orNull);
        }
        if (vector instanceof StructVector struct && type instanceof StructType target) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < target.length(); i++) {
                fields.add(cast(struct.field(i), target.at(i).getDataType(), orNull));
            }
            return new StructVector(target, vector.size(), fields, vector.validity());
        }
        if (vector instanceof ListVector list && Kind.of(type).isNested()) {
            return castElements(list, type, orNull);
        }
        return new ScalarCast(vector, type, orNull).run();
    }

    private static Vector castElements(ListVector list, DataType type, boolean orNull) {
        int[] offsets = list.offsets();
        long[] used = Bits.allocate(list.elements().size());
        for (int row = 0; row < list.size(); row++) {
            for (int element = offsets[row]; element < offsets[row + 1] && !list.isNull(row); element++) {
                Bits.set(used, element);
            }
        }
        try {
            Vector elements = cast(list.elements().masked(used), ListVector.elementType(type), orNull);
            long[] validity = type instanceof MapType
                    ? withoutNullKeys(list, ((StructVector) elements).field(0))
                    : list.validity();
            return new ListVector(type, list.size(), offsets, elements, validity);
        } catch (EvaluationException e) {
            int row = 0;
            while (offsets[row + 1] <= e.row()) {
                row++;
            }
            throw new EvaluationException(row, e.problem());
        }
    }

    private static long @Nullable [] withoutNullKeys(ListVector map, Vector keys) {
        long[] valid = Bits.allSet(map.size());
        for (int row = 0; row < map.size(); row++) {
            for (int entry = map.offsets()[row]; entry < map.offsets()[row + 1]; entry++) {
                if (keys.isNull(entry)) {
                    Bits.clear(valid, row);
                }
            }
        }
        return Bits.and(map.validity(), valid, map.size());
    }
}
