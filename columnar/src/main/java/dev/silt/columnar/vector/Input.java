package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import dev.silt.columnar.task.Resources;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/** Rows to be written, in a form whose column types may depend on the table that receives them. */
@FunctionalInterface
public interface Input {
    /**
     * Starts reading. The source has the input's own columns, no more and no fewer. Where the form leaves room (text,
     * maps, the spelling of a record's components), a column that is also in {@code target} takes its name and type from
     * there; any other gets a type that fits the whole input.
     *
     * @param target the table's schema, or null if the input is to define it
     */
    @Internal
    BatchSource open(@Nullable StructType target, Resources resources);
}
