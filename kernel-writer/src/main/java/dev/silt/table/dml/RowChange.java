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

    /** The partitions that may have a row that matters, as {@link FileSink#partitions}. */
    abstract @Nullable Predicate<Map<String, @Nullable String>> partitions();

    /** The files that may have a row that matters, as far as the log tells. */
    abstract List<DataFile> candidates(List<DataFile> files);

    /** Reads as little as it can of some candidates, and says for each what happens to its rows. */
    abstract List<FileChanges> find(List<DataFile> files, FileLanes lanes);

    /** The number of parts in which the new values come. Memory holds one at a time. */
    int parts() {
        return 1;
    }

    /** Whether new rows call {@code uuid()}, so that making them again gives other values. */
    abstract boolean isRandom();

    /** The top-level columns that an {@link #updater} needs of the old rows. */
    abstract List<ColumnPath> updateColumns();

    /** Makes a checked row of the table's schema for each old row that a part updates. Safe for many threads. It is work for {@code Parts}, and so may ask for fewer rows. */
    abstract UnaryOperator<Batch> updater(int part);

    /** Decides what depends on a whole version and all its changes, and returns the source rows that must not be inserted. */
    abstract RoaringBitmap settle(TableState state, List<FileChanges> changes, Commit commit);

    /** Passes on the new rows that replace none, given the source rows that must not be inserted. */
    void insert(RoaringBitmap withheld, Consumer<Batch> out) {}
}
