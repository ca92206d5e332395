package dev.silt.columnar.rows;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys and values of one row or struct, in a flat array. It is the cheapest copy of a map, which is needed because
 * an iterator may refill and return the same map for every row.
 */
public final class Entries {
    private final @Nullable Object[] pairs;

    /** Wraps, without copying, an array of alternating keys and values. */
    public Entries(@Nullable Object[] pairs) {
        this.pairs = pairs;
    }

    /** Returns the entries of a map, a JSON object or an object with a {@link RowType}, or null for any other value. */
    public static @Nullable Entries of(@Nullable Object value) {
        if (value instanceof Entries entries) {
            return entries;
        } else if (value instanceof Map<?, ?> map && !(value instanceof Record)) {
            return ofMap(map);
        }
        RowType type = RowFormats.rowType(value);
        if (value == null || type == null) {
            Object plain = RowFormats.plain(value, null);
            return plain == value ? null : of(plain);
        }
        @Nullable Object[] pairs = new Object[2 * type.fields.size()];
        int at = 0;
        for (RowField field : type.fields) {
            pairs[at++] = field.name;
            try {
                pairs[at++] = field.get(value);
            } catch (BadValueException e) {
                throw e.inField(field.name);
            }
        }
        return new Entries(pairs);
    }

    /** Whether a key names this column. */
    public boolean has(String column) {
        for (int i = 0; i < size(); i++) {
            if (key(i) instanceof String name && Names.find(name, List.of(column)) != Names.NONE) {
                return true;
            }
        }
        return false;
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

    public int size() {
        return pairs.length / 2;
    }

    @Nullable
    Object key(int index) {
        return pairs[2 * index];
    }

    public @Nullable Object value(int index) {
        return pairs[2 * index + 1];
    }

    @Override
    public String toString() {
        return "{" + size() + (size() == 1 ? " field}" : " fields}");
    }

    /** Returns a key as a column name. If it is not a string, throws {@link BadValueException} for {@code row}. */
    public String name(int index, int row) {
        if (key(index) instanceof String name) {
            return name;
        }
        throw new BadValueException(row, "the key " + BadValueException.show(key(index)) + " is not a column name");
    }
}
