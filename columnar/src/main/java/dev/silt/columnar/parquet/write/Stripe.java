package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.RowSpan;

/**
 * The unit of encoding: a few pages' worth of a row group's rows, which are encoded together and then released. It is
 * Silt's own term, and does not show in the file.
 *
 * @param rows empty if the stripe only ends its row group
 * @param groupRows the rows that the whole row group is expected to have
 * @param endsGroup whether the row group takes no more rows after these
 * @param fillsFile whether these rows are expected to bring the file to its target size
 */
record Stripe(RowSpan rows, long groupRows, boolean endsGroup, boolean fillsFile) {
    /** Whether the exact size of the row group is needed after this stripe. */
    boolean seals() {
        return endsGroup || fillsFile;
    }
}
