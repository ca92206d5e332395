package dev.silt.compaction.health;

import dev.silt.table.model.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of an {@link Inspection}: the file sizes, partitions and pruning of one version, with advice. */
public final class TableHealth extends Result {
    private final Layout layout;

    record Layout(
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
            @Nullable RangeMap map) {}

    TableHealth(Layout layout) {
        this.layout = layout;
    }

    /** The table's folder or URI. */
    public String location() {
        return layout.location();
    }

    /** The version that was inspected. */
    public long version() {
        return layout.version();
    }

    /** The number of live data files. */
    public long files() {
        return layout.files();
    }

    /** The total size of the live data files. */
    public long bytes() {
        return layout.bytes();
    }

    /** The rows without the deleted ones, or null if a file has no statistics. */
    public @Nullable Long rows() {
        return layout.rows();
    }

    /** The rows that deletion vectors hide. */
    public long deletedRows() {
        return layout.deletedRows();
    }

    /** The table's target file size, from {@code delta.targetFileSize}. */
    public long targetFileSize() {
        return layout.targetFileSize();
    }

    /** A histogram of the files' sizes, smallest first. */
    public List<SizeClass> sizes() {
        return layout.sizes();
    }

    /** The partitions, largest first. A table without partition columns has one, with an empty name. */
    public List<Partition> partitions() {
        return layout.partitions();
    }

    /** How well each column or struct field of an ordered scalar type prunes, in the schema's order. */
    public List<Column> columns() {
        return layout.columns();
    }

    /** What is wrong with the layout, if anything. */
    public List<Advice> advice() {
        return layout.advice();
    }

    /** The files' ranges in two columns, or null if fewer than two have statistics. */
    public @Nullable RangeMap map() {
        return layout.map();
    }

    @Override
    protected Record values() {
        return layout;
    }

    /** The files of at least {@code from} bytes and fewer than {@code below}. */
    public record SizeClass(long from, long below, long files, long bytes) {
        /** The bounds as text, such as {@code 1 MiB to 4 MiB}. */
        public String label() {
            return ((from == 0 ? "under " : Figures.size(from) + " to ") + Figures.size(below)).replace(".0", "");
        }
    }

    /** One partition's file count and size. Its name has the form {@code dt=2024-05-01/region=eu}. */
    public record Partition(String name, long files, long bytes) {}

    /**
     * How well one column prunes.
     *
     * @param name as SQL
     * @param shareRead the share of the files that a filter on one typical value must read
     * @param shareWithBounds the share of the files for which the log has the column's range, or says that it is all null
     */
    public record Column(String name, String type, boolean partition, double shareRead, double shareWithBounds) {}

    /** A problem with the layout, and the {@code silt} command that fixes it, quoted for a POSIX shell. */
    public record Advice(String finding, String command) {}

    /** Renders the report as a self-contained HTML page without scripts. */
    public String html() {
        return HealthPage.of(this);
    }
}
