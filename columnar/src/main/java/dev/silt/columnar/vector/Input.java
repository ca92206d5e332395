package dev.silt.columnar.vector;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InputContext;
import io.delta.kernel.types.StructType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Rows to be written, as batches. Implement it to give a format of your own to {@code write}, {@code merge} or an
 * appender. They convert its batches to the table's schema, so its column order and numeric types need not match.
 *
 * <pre>{@code
 * StructType schema = new StructType().add("id", LongType.LONG);
 * Input ids = (target, context) ->
 *         BatchSource.of(schema, List.of(Batch.of(schema, LongVector.of(LongType.LONG, new long[] {1, 2, 3}))));
 * table.append(ids);
 * }</pre>
 */
@FunctionalInterface
public interface Input {
    /**
     * Starts reading. A write calls this at most once, even if its commit is retried after a conflict, and closes the
     * source. An exception from here or from the source fails the write, which then commits nothing. For a fault in the
     * data, throw {@link BadRowException} or {@link BadInputException}.
     *
     * @param target the table's schema, or null if the input is to define it. If the format does not fix names and
     *     types, as text does not, a column that is also in the table should take them from there.
     * @param context the threads and memory that the input may use
     * @return a source with the input's own columns. A write fills the table's other columns with their default or
     *     null, and a merge leaves them alone.
     */
    BatchSource open(@Nullable StructType target, InputContext context);

    /**
     * Opens the input, gives its source to {@code reader}, closes it, and returns the result.
     *
     * <p>Override this only to save a pass over an input whose types are inferred. Such an input may start with the
     * types of its first rows. If a later row contradicts them, its source throws, and it calls {@code reader} again,
     * from the first row and with better types. So a reader must read to the end, let exceptions pass, and leave nothing
     * behind when one does.
     */
    default <T> T read(@Nullable StructType target, InputContext context, Function<BatchSource, T> reader) {
        try (BatchSource source = open(target, context)) {
            return reader.apply(source);
        }
    }
}
