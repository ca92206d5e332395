package dev.silt.table.engine;

import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;

/** Kernel's {@link ArrayValue} and {@link MapValue}, backed by column vectors. */
public final class KernelValues {
    private KernelValues() {}

    /** An array of all of a column's rows. */
    public record Elements(ColumnVector getElements) implements ArrayValue {
        @Override
        public int getSize() {
            return getElements.getSize();
        }
    }

    /** A map with an entry for each row of two columns. */
    public record Entries(ColumnVector getKeys, ColumnVector getValues) implements MapValue {
        @Override
        public int getSize() {
            return getKeys.getSize();
        }
    }
}
