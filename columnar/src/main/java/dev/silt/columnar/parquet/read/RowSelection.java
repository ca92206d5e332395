package dev.silt.columnar.parquet.read;

import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * The rows of a row group that remain after pruning.
 *
 * @param ranges in ascending order, and neither overlapping nor adjacent
 * @param locations the pages of each leaf that has a page index, by column number
 */
record RowSelection(List<Range> ranges, Map<Integer, PageLocations> locations) {
    static final RowSelection NONE = new RowSelection(List.of(), Map.of());

    /** The rows from {@code from} until {@code to}. */
    record Range(long from, long to) {}

    static RowSelection all(long rows) {
        return rows == 0 ? NONE : new RowSelection(List.of(new Range(0, rows)), Map.of());
    }

    long rows() {
        long rows = 0;
        for (Range range : ranges) {
            rows += range.to() - range.from();
        }
        return rows;
    }

    long skippedPages() {
        long skipped = 0;
        for (PageLocations pages : locations.values()) {
            BitSet needed = new BitSet();
            for (Range range : ranges) {
                needed.set(pages.pageOf(range.from()), pages.pageOf(range.to() - 1) + 1);
            }
            skipped += pages.size() - needed.cardinality();
        }
        return skipped;
    }
}
