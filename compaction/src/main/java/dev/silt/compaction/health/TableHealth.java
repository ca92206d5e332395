package dev.silt.compaction.health;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one version of a table.
 *
 * @param rows without the deleted ones; null if a file has no statistics
 * @param deletedRows rows that deletion vectors hide
 * @param sizes the files by size, smallest first
 * @param partitions largest first; a table without partition columns has one, with an empty name
 * @param columns those that are not nested, in the schema's order
 * @param map null if fewer than two columns have statistics
 */
public record TableHealth(
        String location,
        long version,
        long files,
        long bytes,
        @Nullable Long rows,
        long deletedRows,
        long targetFileSize,
        List<SizeClass> sizes,
        List<Partition> partitions,
        List<Column> columns,
        List<Advice> advice,
        @Nullable RangeMap map) {

    /** The files of at least {@code from} bytes and fewer than {@code below}. */
    public record SizeClass(long from, long below, long files, long bytes) {
        /** The bounds as text, such as {@code 1 MiB to 4 MiB}. */
        public String label() {
            return ((from == 0 ? "under " : Figures.size(from) + " to ") + Figures.size(below)).replace(".0", "");
        }
    }

    /** The name is like {@code dt=2024-05-01/region=eu}. */
    public record Partition(String name, long files, long bytes) {}

    /**
     * How well one column prunes.
     *
     * @param name as SQL
     * @param shareRead the share of the files that a filter on one typical value must read
     * @param shareWithBounds the share of the files for which the log has the column's range, or says that it is all null
     */
    public record Column(String name, String type, boolean partition, double shareRead, double shareWithBounds) {}

    /** A fault of the layout, and the line for a POSIX shell that mends it. */
    public record Advice(String finding, String command) {}

    /** One page with no script and no other file. */
    public String html() {
        return HealthPage.of(this);
    }
}
