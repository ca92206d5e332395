package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.DataType;
import java.util.List;
import org.apache.parquet.format.Type;

/**
 * One column of values in a file that Silt writes.
 *
 * @param names its path in the Parquet schema
 * @param steps the way to it from a batch's rows
 */
public record LeafColumn(List<String> names, List<Step> steps, DataType type, Type physicalType) {
    /**
     * A move to one field of a struct, or to the elements of an array or map.
     *
     * @param field the index of the field, or {@link #ELEMENTS}
     * @param optional whether what is reached may be null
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

    /** The part of this column's vector that some rows of a batch span. */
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
