package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Order;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import java.io.Serializable;

/** One column of a sort order. */
public record SortKey(ColumnPath column, boolean descending, boolean nullsFirst) implements Serializable {
    /** Smallest first, after the nulls. */
    public static SortKey ascending(ColumnPath column) {
        return new SortKey(column, false, true);
    }

    /** Compares two rows of this key's column. */
    public int compare(Vector left, int leftRow, Vector right, int rightRow) {
        boolean leftNull = left.isNull(leftRow);
        boolean rightNull = right.isNull(rightRow);
        if (leftNull || rightNull) {
            return nullsFirst ? Boolean.compare(rightNull, leftNull) : Boolean.compare(leftNull, rightNull);
        }
        return descending
                ? Order.compare(right, rightRow, left, leftRow)
                : Order.compare(left, leftRow, right, rightRow);
    }
}
