package dev.silt.debezium;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a key holds at one position: the table's row, an event, or the result of several.
 *
 * @param values by column. Of a stored row they are read only if it changes its key, and are otherwise empty.
 * @param unavailable the columns that hold a placeholder
 * @param continuesStored whether those columns have the values that the table holds for the key
 */
record RowVersion(
        String position,
        boolean deleted,
        Map<String, @Nullable Object> values,
        Set<String> unavailable,
        boolean continuesStored) {

    /** This version with the values that it lacks and an earlier one has. */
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

    /** This version under the key and at the position of a move. */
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
