package dev.silt.table.dml;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.MissingKeysOrigin;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Records which source rows omitted which columns, as JSON objects can. It uses row numbers, which survive sorting and
 * spilling.
 */
final class MissingKeys {
    private final Map<ColumnPath, Roaring64NavigableMap> numbersByKey = new HashMap<>();

    /** Records the missing keys of a batch whose first row has the number {@code first}. */
    void add(Batch.Origin origin, long first) {
        MissingKeysOrigin.of(origin).forEach((key, rows) -> {
            for (int row = rows.nextSetBit(0); row >= 0; ) {
                int end = rows.nextClearBit(row);
                numbersByKey
                        .computeIfAbsent(key, unused -> new Roaring64NavigableMap())
                        .addRange(first + row, first + end);
                row = rows.nextSetBit(end);
            }
        });
    }

    /** The keys that some row left out. */
    Set<ColumnPath> keys() {
        return numbersByKey.keySet();
    }

    /** As {@link MissingKeysOrigin#missingKeys}, for the rows that have these numbers. */
    Map<ColumnPath, BitSet> of(LongVector numbers) {
        Map<ColumnPath, BitSet> missing = new HashMap<>();
        numbersByKey.forEach((key, lacking) -> {
            BitSet rows = new BitSet();
            for (int row = 0; row < numbers.size(); row++) {
                if (lacking.contains(numbers.getLong(row))) {
                    rows.set(row);
                }
            }
            missing.put(key, rows);
        });
        return missing;
    }
}
