package dev.silt.columnar.rows;

import dev.silt.columnar.vector.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns a column into Java values of one declared type. */
interface Decoder {
    /** The value of each row of this vector, for one thread. */
    IntFunction<@Nullable Object> over(Vector vector);
}
