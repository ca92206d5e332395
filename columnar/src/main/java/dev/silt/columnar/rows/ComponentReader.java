package dev.silt.columnar.rows;

import org.jspecify.annotations.Nullable;

/** Calls one getter on objects, and throws what it throws. A null object gives 0 or null. */
interface ComponentReader {
    @Nullable
    Object get(Object record) throws Throwable;

    void objects(@Nullable Object[] records, int size, @Nullable Object[] into) throws Throwable;

    /** For a primitive other than char: the values as a {@code LongVector} holds them. */
    void bits(@Nullable Object[] records, int size, long[] into) throws Throwable;
}
