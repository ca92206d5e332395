package dev.silt.table.dml;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.FileSink;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Which rows a delete, update or merge changes, and what it puts in their place. {@link RowEditor} carries it out. */
public abstract sealed class RowChange permits FilteredChange, Merge {
    RowChange() {}

    /** The partitions that may hold an affected or matched row, as {@link FileSink#partitions}. */
    abstract @Nullable Predicate<Map<String, @Nullable String>> partitions();

    /** The files that may hold an affected or matched row, judging by partition values and statistics. */
    abstract List<DataFile> candidates(List<DataFile> files);

    /** Scans candidate files, reading only the columns that it needs, and returns the changes to each. */
    abstract List<FileChanges> find(List<DataFile> files, ParallelFiles parallel);

    /** The number of parts of a merge's source, of which only one is in memory at a time. Other changes have one. */
    int parts() {
        return 1;
    }

    /**
     * Whether new rows are non-deterministic, as with {@code uuid()}, so that computing them again gives other values.
     */
    abstract boolean isRandom();

    /** The top-level columns that an {@link #updater} needs of the old rows. */
    abstract List<ColumnPath> updateColumns();

    /**
     * A thread-safe function from the old rows that a part updates to their new, validated rows. Call it through
     * {@code Parts}, which retries with fewer rows if the result would be too large.
     */
    abstract UnaryOperator<Batch> updater(int part);

    /**
     * Completes the plan once the changes to all files are known. Returns the source rows that must not be inserted.
     */
    abstract RoaringBitmap completePlan(TableState state, List<FileChanges> changes, Commit commit);

    /** Passes the inserted rows to {@code out}. {@code withheld} are the source rows that must not be inserted. */
    void insert(RoaringBitmap withheld, Consumer<Batch> out) {}
}
