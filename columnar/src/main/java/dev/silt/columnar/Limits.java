package dev.silt.columnar;

/** The size limits on input. Anything larger is refused. */
public final class Limits {
    /** The most bytes in one string or binary value: 128 MiB. */
    public static final int VALUE_BYTES = 128 << 20;

    /** The most bytes in one row: 1 GiB. With a heap of less than 8 GiB, the limit is an eighth of the heap. */
    public static final int ROW_BYTES = 1 << 30;

    /** The greatest nesting depth of structs, arrays and maps. */
    public static final int NESTING_DEPTH = 60;

    /** The greatest nesting depth of objects and arrays inside one variant. */
    public static final int VARIANT_DEPTH = 1000;

    /** The most leaf columns in one schema. */
    public static final int COLUMNS = 10_000;

    /** The greatest precision of a decimal. */
    public static final int DECIMAL_DIGITS = 38;

    private Limits() {}
}
