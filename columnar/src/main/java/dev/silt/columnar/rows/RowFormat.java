package dev.silt.columnar.rows;

import io.delta.kernel.types.DataType;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Makes another library's objects usable as rows, and as values inside rows. It is found through {@link ServiceLoader}
 * when a class first turns up that is no record, collection, map, enum or class of the JDK. Many threads share it.
 */
public interface RowFormat {
    /** Whether objects of this class are the format's. */
    boolean handles(Class<?> type);

    /**
     * The value as {@link Encoder} takes it: null, a scalar, a collection, a map, {@link Entries}, or itself if it has a
     * {@link #rowType}. What it holds may be the format's objects again.
     *
     * @param type the type of the value's column, or null if the value is to suggest one
     * @throws BadValueException if the value has no such form
     */
    @Nullable
    Object plain(Object value, @Nullable DataType type);

    /** The fields of an object that has a schema, or else null. */
    default @Nullable RowType rowType(Object value) {
        return null;
    }

    /** The type of a component that is declared with this class, or null if only its values can tell. */
    default @Nullable DataType declaredType(Class<?> type) {
        return null;
    }

    /** Whether every value can be given as a STRING, so that a column of unlike values becomes one. */
    default boolean hasTextForm() {
        return false;
    }

    /** An equal object that later changes to this one do not reach. */
    default Object copy(Object value) {
        return value;
    }
}
