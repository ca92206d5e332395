package dev.silt.table.messages;

import dev.silt.columnar.rows.MapInput;
import dev.silt.columnar.rows.RecordInput;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a format makes of some messages, in their order.
 *
 * @param messageOfRow for each row, the index of its message; null if each message has exactly one row
 */
public record MessageRows(Input rows, int @Nullable [] messageOfRow) {
    /** Rows that are records, beans, maps or other libraries' rows, in any mix. */
    public static MessageRows of(List<?> rows, int @Nullable [] messageOfRow) {
        if (rows.isEmpty()) {
            return new MessageRows((table, context) -> BatchSource.of(new StructType(), List.of()), messageOfRow);
        }
        Object first = rows.get(0);
        boolean oneClass = first != null
                && RecordInput.takes(first)
                && rows.stream().allMatch(row -> row != null && row.getClass() == first.getClass());
        return new MessageRows(
                oneClass ? RecordInput.<Object>of(first.getClass(), rows) : MapInput.of(rows), messageOfRow);
    }
}
