package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import dev.silt.columnar.task.Resources;
import io.delta.kernel.types.StructType;
import java.util.function.Function;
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

    /**
     * Gives the rows to {@code reader} as {@link #open} would, and returns its result. An input that infers types may
     * start with those of its first rows. If a later row contradicts them, the source throws and {@code reader} is
     * called again, from the first row and with the types that fit the whole input. So {@code reader} must read to the
     * end, let exceptions pass, and leave nothing behind when one does.
     */
    @Internal
    default <T> T read(@Nullable StructType target, Resources resources, Function<BatchSource, T> reader) {
        try (BatchSource source = open(target, resources)) {
            return reader.apply(source);
        }
    }
}
