package dev.silt.columnar.rows;

import dev.silt.columnar.vector.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns a column into Java values of one declared type. */
interface Decoder {
    /** Returns a function from a row index of this vector to its Java value. The function is not thread-safe. */
    IntFunction<@Nullable Object> over(Vector vector);
}
