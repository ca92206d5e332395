package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.function.Predicate;

/** Counts the leaf columns of a type, which is what its width costs by. */
@Internal
public final class Columns {
    private Columns() {}

    /** The number of columns that are not nested, at any depth. */
    public static int count(DataType type) {
        return count(type, kind -> true);
    }

    /** The number of those whose kind is wanted. */
    public static int count(DataType type, Predicate<Kind> wanted) {
        if (type instanceof StructType struct) {
            int count = 0;
            for (StructField field : struct.fields()) {
                count += count(field.getDataType(), wanted);
            }
            return count;
        }
        Kind kind = Kind.of(type);
        return kind.isNested() ? count(ListVector.elementType(type), wanted) : wanted.test(kind) ? 1 : 0;
    }
}
