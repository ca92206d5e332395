package dev.silt.columnar;

/** The sizes past which input is refused. */
public final class Limits {
    /** Bytes in one string or binary value. */
    public static final int VALUE_BYTES = 128 << 20;

    /** Bytes in one row. A heap of less than 8 GiB allows an eighth of its size. */
    public static final int ROW_BYTES = 1 << 30;

    /** Levels of structs, arrays and maps inside one another. */
    public static final int NESTING_DEPTH = 60;

    /** Levels of objects and arrays inside one variant. */
    public static final int VARIANT_DEPTH = 1000;

    /** Leaf columns in one schema. */
    public static final int COLUMNS = 10_000;

    /** Digits in a decimal. */
    public static final int DECIMAL_DIGITS = 38;

    private Limits() {}
}
