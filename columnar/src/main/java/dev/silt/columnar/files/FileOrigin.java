package dev.silt.columnar.files;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.MissingKeysOrigin;
import java.util.BitSet;
import java.util.Map;

/**
 * The origin of a batch whose rows all come from one file.
 *
 * @param file the text of the file's path, as {@link InputFiles#paths} has it
 * @param rows describes the place of each row
 */
public record FileOrigin(String file, Batch.Origin rows) implements MissingKeysOrigin {
    @Override
    public String describe(int row) {
        return rows.describe(row);
    }

    @Override
    public Map<ColumnPath, BitSet> missingKeys() {
        return MissingKeysOrigin.of(rows);
    }
}
