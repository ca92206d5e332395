package dev.silt.debezium;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One key's row at one position: the table's row, an event, or several events combined.
 *
 * @param values the values by column. For a table row they are read only if its key changes, and are otherwise empty.
 * @param unavailable the columns that hold a placeholder
 * @param continuesStored whether the merge should fill those columns from the table's row with this key
 */
record RowVersion(
        String position,
        boolean deleted,
        Map<String, @Nullable Object> values,
        Set<String> unavailable,
        boolean continuesStored) {

    /** Returns this version with its placeholders filled from an earlier one, where that has the values. */
    RowVersion completedFrom(RowVersion earlier, boolean continues) {
        Map<String, @Nullable Object> completed = new HashMap<>(values);
        Set<String> left = new HashSet<>();
        for (String column : unavailable) {
            if (earlier.deleted || earlier.values.isEmpty() || earlier.unavailable.contains(column)) {
                left.add(column);
            } else {
                completed.put(column, earlier.values.get(column));
            }
        }
        return new RowVersion(position, deleted, completed, left, continues);
    }

    /** Returns this row's values under the new key and position of a key change. */
    RowVersion movedTo(RowVersion move, List<String> keys) {
        Map<String, @Nullable Object> moved = new HashMap<>(values);
        keys.forEach(key -> moved.put(key, move.values.get(key)));
        return new RowVersion(move.position, false, moved, unavailable, false);
    }

    RowVersion at(String other) {
        return new RowVersion(other, deleted, values, unavailable, continuesStored);
    }

    boolean isAfter(@Nullable RowVersion other) {
        return other == null || position.compareTo(other.position) > 0;
    }
}
