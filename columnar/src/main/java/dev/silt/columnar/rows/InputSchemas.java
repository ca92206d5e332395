package dev.silt.columnar.rows;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Merges and aligns the schemas of inputs, and defines the field metadata by which an input tells the table how to
 * create a column.
 */
public final class InputSchemas {
    /** The field metadata key of a column's default value. */
    public static final String CURRENT_DEFAULT = "CURRENT_DEFAULT";

    /** The field metadata key of a column's mask. */
    public static final String MASK = "silt.mask";

    private static final String UNTYPED = "silt.input.untyped";
    private static final String REQUIRED = "silt.input.required";

    private InputSchemas() {}

    /**
     * Returns the field for a column whose values have all been null, so that its type is unknown. Expressions see a
     * STRING, and the column is not added to a table that lacks it.
     */
    public static StructField untyped(String name) {
        return new StructField(name, StringType.STRING, true, mark(UNTYPED));
    }

    /** Whether a column is {@link #untyped}, or a struct of nothing but such fields. */
    public static boolean isUntyped(StructField field) {
        return field.getMetadata().contains(UNTYPED) || isUntyped(field.getDataType());
    }

    /** Whether this is a struct of nothing but {@link #untyped} fields. */
    public static boolean isUntyped(DataType type) {
        if (!(type instanceof StructType struct) || struct.length() == 0) {
            return false;
        }
        for (StructField field : struct.fields()) {
            if (!isUntyped(field)) {
                return false;
            }
        }
        return true;
    }

    /** A column that is to be NOT NULL even in a table that a write creates. */
    static StructField required(String name, DataType type) {
        return new StructField(name, type, false, mark(REQUIRED));
    }

    /**
     * Whether the user explicitly asked for NOT NULL. A Java primitive or another format's required field does not
     * count.
     */
    public static boolean isRequired(StructField field) {
        return field.getMetadata().contains(REQUIRED);
    }

    private static FieldMetadata mark(String key) {
        return FieldMetadata.builder().putBoolean(key, true).build();
    }

    /** Gives each column the name and scalar types of the matching column of {@code target}, if there is one. */
    public static StructType align(StructType columns, StructType target) {
        int[] matches = Names.match(columns.fieldNames(), target.fieldNames());
        List<StructField> fields = new ArrayList<>(columns.fields());
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] != Names.NONE) {
                StructField own = columns.at(i);
                StructField column = target.at(matches[i]);
                fields.set(
                        i,
                        new StructField(
                                column.getName(),
                                masksAsText(column) && Cast.isIntegral(Kind.of(own.getDataType()))
                                        ? own.getDataType()
                                        : aligned(own.getDataType(), column.getDataType()),
                                own.isNullable()));
            }
        }
        return new StructType(fields);
    }

    /** Whether the column is a masked STRING. Such a column accepts integers, which its mask turns into text. */
    static boolean masksAsText(StructField column) {
        return column.getMetadata().contains(MASK) && column.getDataType() instanceof StringType;
    }

    private static DataType aligned(DataType own, DataType target) {
        if (own instanceof StructType struct && target instanceof StructType other) {
            return align(struct, other);
        } else if (own instanceof ArrayType array && target instanceof ArrayType other) {
            return new ArrayType(aligned(array.getElementType(), other.getElementType()), true);
        } else if (own instanceof MapType map && target instanceof MapType other) {
            return new MapType(
                    aligned(map.getKeyType(), other.getKeyType()),
                    aligned(map.getValueType(), other.getValueType()),
                    true);
        }
        return Kind.of(own).isNested() && !(target instanceof VariantType) ? own : target;
    }

    /**
     * Merges two schemas by column name, giving each column the wider of its two types.
     *
     * @throws BadValueException if a column's two types have no common type
     */
    public static StructType union(StructType earlier, StructType later) {
        List<StructField> fields = new ArrayList<>(earlier.fields());
        Map<String, Integer> indexes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < fields.size(); i++) {
            indexes.put(fields.get(i).getName(), i);
        }
        for (StructField field : later.fields()) {
            Integer index = indexes.get(field.getName());
            if (index == null) {
                fields.add(field);
            } else {
                fields.set(index, wider(fields.get(index), field));
            }
        }
        return new StructType(fields);
    }

    private static StructField wider(StructField earlier, StructField later) {
        if (later.getMetadata().contains(UNTYPED)) {
            return earlier;
        }
        try {
            DataType type = earlier.getMetadata().contains(UNTYPED)
                    ? later.getDataType()
                    : wider(earlier.getDataType(), later.getDataType());
            return new StructField(earlier.getName(), type, true);
        } catch (BadValueException e) {
            throw e.inField(later.getName());
        }
    }

    private static DataType wider(DataType earlier, DataType later) {
        Kind one = Kind.of(earlier);
        Kind other = Kind.of(later);
        if (earlier instanceof StructType struct && later instanceof StructType next) {
            return union(struct, next);
        } else if (earlier instanceof ArrayType array && later instanceof ArrayType next) {
            return new ArrayType(wider(array.getElementType(), next.getElementType()), true);
        } else if (earlier instanceof MapType map && later instanceof MapType next) {
            return new MapType(
                    wider(map.getKeyType(), next.getKeyType()), wider(map.getValueType(), next.getValueType()), true);
        } else if (earlier instanceof DecimalType decimal && later instanceof DecimalType next) {
            int whole = Math.max(decimal.getPrecision() - decimal.getScale(), next.getPrecision() - next.getScale());
            int scale = Math.max(decimal.getScale(), next.getScale());
            return new DecimalType(Math.min(Limits.DECIMAL_DIGITS, whole + scale), scale);
        } else if (one == other) {
            return earlier;
        } else if (Cast.isNumeric(one) && Cast.isNumeric(other)) {
            return one.isFloating() || other.isFloating()
                    ? DoubleType.DOUBLE
                    : one.compareTo(other) > 0 ? earlier : later;
        }
        throw new BadValueException(
                0,
                "it is " + TypeNames.withArticle(later) + " here, but " + TypeNames.withArticle(earlier)
                        + " in earlier rows");
    }
}
