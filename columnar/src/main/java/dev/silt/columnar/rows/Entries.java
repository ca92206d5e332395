package dev.silt.columnar.rows;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys and values of a map or record, in turn. An iterator may hand out one map again and again, refilled, and this
 * is the cheapest copy of it.
 */
final class Entries {
    private final @Nullable Object[] pairs;

    private Entries(@Nullable Object[] pairs) {
        this.pairs = pairs;
    }

    /** Null for any other value. */
    static @Nullable Entries of(@Nullable Object value) {
        if (value instanceof Entries entries) {
            return entries;
        }
        if (value instanceof Record) {
            return of(RecordClass.of(value.getClass()).asMap(value));
        }
        return value instanceof Map<?, ?> map ? ofMap(map) : null;
    }

    static Entries ofMap(Map<?, ?> map) {
        @Nullable Object[] pairs = new Object[2 * map.size()];
        int at = 0;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            pairs[at++] = entry.getKey();
            pairs[at++] = entry.getValue();
        }
        return new Entries(pairs);
    }

    int size() {
        return pairs.length / 2;
    }

    @Nullable
    Object key(int index) {
        return pairs[2 * index];
    }

    @Nullable
    Object value(int index) {
        return pairs[2 * index + 1];
    }

    /** The key as the name of a column, in the given row. */
    String name(int index, int row) {
        if (key(index) instanceof String name) {
            return name;
        }
        throw new BadValueException(row, "the key " + BadValueException.show(key(index)) + " is not a column name");
    }
}
