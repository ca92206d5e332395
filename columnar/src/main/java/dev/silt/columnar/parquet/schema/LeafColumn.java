package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.DataType;
import java.util.List;
import org.apache.parquet.format.Type;

/**
 * One leaf column of a file that Silt writes.
 *
 * @param names its path in the Parquet schema
 * @param steps the path to its vector from a batch's root struct
 */
public record LeafColumn(List<String> names, List<Step> steps, DataType type, Type physicalType) {
    /**
     * One step down into a field of a struct, or into the elements of an array or map.
     *
     * @param field the index of the field, or {@link #ELEMENTS}
     * @param optional whether that field or element is nullable
     */
    public record Step(int field, boolean optional) {
        public static final int ELEMENTS = -1;

        public boolean repeated() {
            return field == ELEMENTS;
        }
    }

    public int maxRepetition() {
        int level = 0;
        for (Step step : steps) {
            level += step.repeated() ? 1 : 0;
        }
        return level;
    }

    public int maxDefinition() {
        int level = maxRepetition();
        for (Step step : steps) {
            level += step.optional() ? 1 : 0;
        }
        return level;
    }

    /** Returns the slice of this column's vector that belongs to the given rows of a batch. */
    public Slice in(Slice rows) {
        Slice slice = rows;
        for (Step step : steps) {
            slice = step.repeated() ? slice.elements() : slice.field(step.field());
        }
        return slice;
    }

    public ColumnPath path() {
        return new ColumnPath(names);
    }
}
