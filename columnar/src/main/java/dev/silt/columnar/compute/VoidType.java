package dev.silt.columnar.compute;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;

/**
 * Spark's VOID type, that of the elements of an empty {@code array()} or {@code map()}. Its values are all null, so it
 * coerces and casts to any other type. Kernel has no such type, so Silt represents it as DECIMAL(0,0), which Parquet
 * cannot store.
 */
public final class VoidType {
    public static final DataType VOID = new DecimalType(0, 0);

    private VoidType() {}
}
