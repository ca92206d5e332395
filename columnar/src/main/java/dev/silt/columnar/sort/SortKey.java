package dev.silt.columnar.sort;

import dev.silt.columnar.vector.ColumnPath;
import java.io.Serializable;

/** One column of a sort order. */
public record SortKey(ColumnPath column, boolean descending, boolean nullsFirst) implements Serializable {
    /** Smallest first, after the nulls. */
    public static SortKey ascending(ColumnPath column) {
        return new SortKey(column, false, true);
    }
}
