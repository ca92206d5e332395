package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares and measures types. Kernel's own {@code equals} and {@code hashCode} visit each field of a struct twice, so
 * their time doubles with every level of nesting, and must not be used on a type that may be nested.
 */
@Internal
public final class Types {
    private Types() {}

    /** A type as the key of a map. */
    public record Key(DataType type) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && equal(type, key.type);
        }

        @Override
        public int hashCode() {
            return type instanceof StructType struct
                    ? struct.fieldNames().hashCode()
                    : type.getClass().hashCode();
        }
    }

    /** Whether two types are the same, with the same names, nullability and metadata for their fields. */
    @SuppressWarnings("ReferenceEquality") // Batches usually share their schema object.
    public static boolean equal(DataType left, @Nullable DataType right) {
        if (left == right) {
            return true;
        }
        if (left instanceof StructType one && right instanceof StructType other) {
            boolean equal = one.length() == other.length();
            for (int i = 0; equal && i < one.length(); i++) {
                equal = equal(one.at(i), other.at(i));
            }
            return equal;
        }
        if (left instanceof ArrayType one && right instanceof ArrayType other) {
            return equal(one.getElementField(), other.getElementField());
        }
        if (left instanceof MapType one && right instanceof MapType other) {
            return equal(one.getKeyField(), other.getKeyField()) && equal(one.getValueField(), other.getValueField());
        }
        return left.equals(right);
    }

    /** The number of columns that are not nested, at any depth. */
    public static int countColumns(DataType type) {
        return countColumns(type, kind -> true);
    }

    /** Returns the number of leaf columns, at any depth, whose kind {@code wanted} accepts. */
    public static int countColumns(DataType type, Predicate<Kind> wanted) {
        if (type instanceof StructType struct) {
            int count = 0;
            for (StructField field : struct.fields()) {
                count += countColumns(field.getDataType(), wanted);
            }
            return count;
        }
        Kind kind = Kind.of(type);
        return kind.isNested() ? countColumns(ListVector.elementType(type), wanted) : wanted.test(kind) ? 1 : 0;
    }

    private static boolean equal(StructField left, StructField right) {
        return left.getName().equals(right.getName())
                && left.isNullable() == right.isNullable()
                && left.getMetadata().equals(right.getMetadata())
                && left.getTypeChanges().equals(right.getTypeChanges())
                && equal(left.getDataType(), right.getDataType());
    }
}
