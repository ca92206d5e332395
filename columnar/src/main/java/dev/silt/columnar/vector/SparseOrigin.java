package dev.silt.columnar.vector;

import dev.silt.columnar.Internal;
import java.util.BitSet;
import java.util.Map;

/**
 * The origin of a batch whose rows may have left out some keys.
 *
 * @param rows describes the place of each row
 * @param missingKeys as {@link Batch.Origin#missingKeys}
 */
@Internal
public record SparseOrigin(Batch.Origin rows, Map<ColumnPath, BitSet> missingKeys) implements Batch.Origin {
    @Override
    public String describe(int row) {
        return rows.describe(row);
    }
}
