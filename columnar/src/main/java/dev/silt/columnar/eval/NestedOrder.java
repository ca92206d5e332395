package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;

/** Compares values of any orderable type, arrays and structs included. */
final class NestedOrder {
    private NestedOrder() {}

    static void requireOrdered(DataType type) {
        if (!Order.exists(type)) {
            throw new InvalidCallException(
                    TypeNames.sql(type).contains("VARIANT")
                            ? "Variants cannot be compared. Cast the part that you need, as in v:id::BIGINT."
                            : "Maps cannot be compared.");
        }
    }

    /** Compares rows of any type but maps. Null comes first, as it does inside arrays and structs. */
    static int compare(Vector left, int leftRow, Vector right, int rightRow) {
        if (left.isNull(leftRow) || right.isNull(rightRow)) {
            return Boolean.compare(right.isNull(rightRow), left.isNull(leftRow));
        }
        int result = 0;
        if (left instanceof StructVector a && right instanceof StructVector b) {
            for (int i = 0; result == 0 && i < a.fields().size(); i++) {
                result = compare(a.field(i), leftRow, b.field(i), rightRow);
            }
            return result;
        }
        if (left instanceof ListVector a && right instanceof ListVector b) {
            int leftLength = a.offsets()[leftRow + 1] - a.offsets()[leftRow];
            int rightLength = b.offsets()[rightRow + 1] - b.offsets()[rightRow];
            for (int i = 0; result == 0 && i < Math.min(leftLength, rightLength); i++) {
                result = compare(a.elements(), a.offsets()[leftRow] + i, b.elements(), b.offsets()[rightRow] + i);
            }
            return result != 0 ? result : Integer.compare(leftLength, rightLength);
        }
        return Order.compare(left, leftRow, right, rightRow);
    }
}
