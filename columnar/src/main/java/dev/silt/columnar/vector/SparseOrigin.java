package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import java.util.BitSet;
import java.util.Map;

/**
 * The origin of a batch whose rows may have left out some keys.
 *
 * @param rows describes the place of each row
 * @param missingKeys as {@link MissingKeysOrigin#missingKeys}
 */
@Internal
public record SparseOrigin(Batch.Origin rows, Map<ColumnPath, BitSet> missingKeys) implements MissingKeysOrigin {
    @Override
    public String describe(int row) {
        return rows.describe(row);
    }
}
