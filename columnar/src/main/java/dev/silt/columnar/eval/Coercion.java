package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.VoidType;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Types;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Spark's ANSI type coercion: finds the common type of several values, and inserts the casts to it. */
final class Coercion {
    private static final List<Kind> WIDENING =
            List.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP);

    private Coercion() {}

    static Node cast(Node value, DataType type) {
        return cast(value, type, false);
    }

    static Node cast(Node value, DataType type, boolean orNull) {
        if (value == Constant.UNTYPED_NULL) {
            return Constant.nullOf(type);
        }
        if (Types.equal(value.type, type)) {
            return value;
        }
        Cast.require(value.type, type);
        return Apply.strict(
                type,
                List.of(value),
                !orNull && keepsOrder(value.kind, Kind.of(type)),
                inputs -> orNull ? Cast.orNull(inputs[0], type) : Cast.to(inputs[0], type));
    }

    /**
     * Casts a function's argument implicitly, which is allowed from or to a string, between numbers, and between dates
     * and timestamps.
     */
    static Node implicit(Node value, DataType type) {
        Kind target = Kind.of(type);
        boolean allowed = value.kind == target
                || value.kind == Kind.STRING
                || (target == Kind.STRING && !value.kind.isNested())
                || (Cast.isNumeric(value.kind) && Cast.isNumeric(target))
                || (Cast.isTemporal(value.kind) && Cast.isTemporal(target));
        if (!allowed) {
            throw new InvalidCallException("Expected " + TypeNames.withArticle(type) + " but found "
                    + TypeNames.withArticle(value.type) + ".");
        }
        return cast(value, type);
    }

    static Node condition(Node value) {
        if (value.kind != Kind.BOOLEAN && value != Constant.UNTYPED_NULL) {
            throw new InvalidCallException(
                    "A condition must be a BOOLEAN, but this is " + TypeNames.withArticle(value.type) + ".");
        }
        return cast(value, BooleanType.BOOLEAN);
    }

    /** Casts each value to the common type of all of them. */
    static List<Node> unify(List<Node> values) {
        DataType common = null;
        for (Node value : values) {
            if (value != Constant.UNTYPED_NULL) {
                common = common == null ? value.type : wider(common, value.type);
            }
        }
        List<Node> unified = new ArrayList<>(values.size());
        for (Node value : values) {
            unified.add(common == null ? value : cast(value, common));
        }
        return unified;
    }

    /** Converts an integer literal to a decimal with just the digits that it has, if the other operand is a decimal. */
    static Node besideDecimal(Node value, Node other) {
        if (Cast.isDecimal(other.kind)
                && value instanceof Constant constant
                && constant.literal
                && Cast.isIntegral(value.kind)
                && value.kind != Kind.BYTE) {
            return Constant.literal(BigDecimal.valueOf(LongRange.key(constant.vector, 0)));
        }
        return value;
    }

    /** The decimal that holds any value of a decimal or integral type. */
    static DecimalType asDecimal(DataType type) {
        return switch (Kind.of(type)) {
            case BYTE -> new DecimalType(3, 0);
            case SHORT -> new DecimalType(5, 0);
            case INT -> new DecimalType(10, 0);
            case LONG -> new DecimalType(20, 0);
            default -> (DecimalType) type;
        };
    }

    static int wholeDigits(DecimalType type) {
        return type.getPrecision() - type.getScale();
    }

    static DataType wider(DataType left, DataType right) {
        Kind a = Kind.of(left);
        Kind b = Kind.of(right);
        if (left.equals(VoidType.VOID) || right.equals(VoidType.VOID)) {
            return left.equals(VoidType.VOID) ? right : left;
        } else if (left.equals(right) || (a == Kind.STRING && b == Kind.STRING)) {
            return left;
        } else if (a.isNested() && a == b) {
            return widerNested(left, right);
        } else if (b == Kind.STRING && !a.isNested()) {
            return Cast.isIntegral(a) ? LongType.LONG : Cast.isNumeric(a) ? DoubleType.DOUBLE : left;
        } else if (a == Kind.STRING && !b.isNested()) {
            return wider(right, StringType.STRING);
        } else if ((Cast.isIntegral(a) && Cast.isIntegral(b)) || (Cast.isTemporal(a) && Cast.isTemporal(b))) {
            return WIDENING.indexOf(a) > WIDENING.indexOf(b) ? left : right;
        } else if (Cast.isNumeric(a) && Cast.isNumeric(b)) {
            return a.isFloating() || b.isFloating()
                    ? DoubleType.DOUBLE
                    : widerDecimal(asDecimal(left), asDecimal(right));
        }
        throw mismatch(left, right);
    }

    private static DataType widerDecimal(DecimalType left, DecimalType right) {
        int whole = Math.max(wholeDigits(left), wholeDigits(right));
        int scale = Math.min(Math.max(left.getScale(), right.getScale()), Limits.DECIMAL_DIGITS - whole);
        return new DecimalType(whole + scale, scale);
    }

    private static DataType widerNested(DataType left, DataType right) {
        if (left instanceof ArrayType a && right instanceof ArrayType b) {
            return new ArrayType(wider(a.getElementType(), b.getElementType()), true);
        }
        if (left instanceof MapType a && right instanceof MapType b) {
            return new MapType(wider(a.getKeyType(), b.getKeyType()), wider(a.getValueType(), b.getValueType()), true);
        }
        List<StructField> a = ((StructType) left).fields();
        List<StructField> b = ((StructType) right).fields();
        List<StructField> fields = new ArrayList<>();
        for (int i = 0; i < Math.max(a.size(), b.size()); i++) {
            if (a.size() != b.size()
                    || !a.get(i).getName().equalsIgnoreCase(b.get(i).getName())) {
                throw mismatch(left, right);
            }
            fields.add(new StructField(
                    a.get(i).getName(), wider(a.get(i).getDataType(), b.get(i).getDataType()), true));
        }
        return new StructType(fields);
    }

    private static SiltException mismatch(DataType left, DataType right) {
        return new InvalidCallException(
                TypeNames.sql(left) + " and " + TypeNames.sql(right) + " have no type in common. Add a CAST.");
    }

    // NaN is the largest floating-point value, but casting it to an integer or decimal does not keep that order.
    private static boolean keepsOrder(Kind from, Kind to) {
        return (Cast.isTemporal(from) && Cast.isTemporal(to))
                || (Cast.isNumeric(from) && Cast.isNumeric(to) && (to.isFloating() || !from.isFloating()));
    }
}
