package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import java.util.BitSet;
import java.util.Map;

/** An origin that also knows which keys its rows left out. */
@Internal
public interface MissingKeysOrigin extends Batch.Origin {
    /**
     * For a column or struct field, the rows that are null there because their map or JSON object has no such key.
     * Fields inside arrays and maps are not listed.
     */
    Map<ColumnPath, BitSet> missingKeys();

    /** The missing keys of any origin. One that does not know of them has none. */
    static Map<ColumnPath, BitSet> of(Batch.Origin origin) {
        return origin instanceof MissingKeysOrigin known ? known.missingKeys() : Map.of();
    }
}
