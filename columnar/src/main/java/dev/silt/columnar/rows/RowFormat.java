package dev.silt.columnar.rows;

import io.delta.kernel.types.DataType;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Makes another library's objects usable as rows, and as values inside rows. Implementations are found through
 * {@link ServiceLoader}, the first time that a class is seen which is not a record, collection, map, enum or JDK class.
 * They must be thread-safe.
 */
public interface RowFormat {
    /** Whether objects of this class are the format's. */
    boolean handles(Class<?> type);

    /**
     * Converts a value to a form that {@link Encoder} takes: null, a scalar, a collection, a map, {@link Entries}, or
     * the value itself if it has a {@link #rowType}. Nested values may still be the format's own objects.
     *
     * @param type the type of the value's column, or null if that is being inferred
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

    /** Whether every value can be converted to a STRING, so that a column of mixed types can be inferred as one. */
    default boolean hasTextForm() {
        return false;
    }

    /**
     * Returns a copy that is unaffected by later changes to the value. The default, for immutable values, copies
     * nothing.
     */
    default Object copy(Object value) {
        return value;
    }
}
