package dev.silt.table.scan;

import dev.silt.columnar.vector.Batch;
import dev.silt.table.model.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one data file, and where in it they are.
 *
 * @param firstPosition the file's row number, from 0, from which {@code offsets} count
 * @param offsets for each row, in rising order; null if the rows follow one another from {@code firstPosition}
 */
public record FileRows(DataFile file, Batch batch, long firstPosition, int @Nullable [] offsets) {
    /** The number of a row in its file, as a deletion vector counts it. */
    public long position(int row) {
        return firstPosition + (offsets == null ? row : offsets[row]);
    }
}
