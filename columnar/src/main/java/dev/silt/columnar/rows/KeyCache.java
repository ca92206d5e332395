package dev.silt.columnar.rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Caches a look-up for the keys of many maps. Most maps have the same keys in the same order, so checking the key that
 * was last at the same position usually avoids hashing.
 */
final class KeyCache<T> {
    private final Function<String, T> lookUp;
    private final Map<String, Known<T>> byKey = new HashMap<>();
    private final List<Known<T>> byPosition = new ArrayList<>();

    private record Known<T>(String key, T meaning) {}

    KeyCache(Function<String, T> lookUp) {
        this.lookUp = lookUp;
    }

    /** Looks up the key at this position of a map. The keys of each map must be asked for in order, from position 0. */
    T get(String key, int position) {
        if (position < byPosition.size() && byPosition.get(position).key.equals(key)) {
            return byPosition.get(position).meaning;
        }
        Known<T> known = byKey.computeIfAbsent(key, unused -> new Known<>(key, lookUp.apply(key)));
        if (position < byPosition.size()) {
            byPosition.set(position, known);
        } else {
            byPosition.add(known);
        }
        return known.meaning;
    }
}
