package dev.silt.columnar.compute;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;

/**
 * The type of the elements of an empty {@code array()} or {@code map()}, which Spark calls VOID. Its values are all null, so
 * it meets and is cast to any other type. Kernel has no such type, so it is the decimal without digits, which Parquet cannot store.
 */
public final class VoidType {
    public static final DataType VOID = new DecimalType(0, 0);

    private VoidType() {}
}
