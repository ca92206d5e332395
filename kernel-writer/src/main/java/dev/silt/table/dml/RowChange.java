package dev.silt.table.dml;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.DataFile;
import java.util.List;
import java.util.function.Consumer;
import org.roaringbitmap.RoaringBitmap;

/** Which rows a delete, update or merge changes, and what it puts in their place. {@link RowEditor} carries it out. */
public abstract sealed class RowChange permits FilteredChange, Merge {
    RowChange() {}

    /** Gives rows that were found to be updated their new values. Safe for many threads. */
    interface Updater {
        /** The top-level columns that it needs of the old rows. */
        List<ColumnPath> columns();

        /** A row of the table's schema for each old row, checked. */
        Batch update(Batch rows);
    }

    /** The files that may have a row that matters, as far as the log tells. */
    abstract List<DataFile> candidates(List<DataFile> files);

    /** Reads as little as it can of some candidates, and says for each what happens to its rows. */
    abstract List<Hits> find(List<DataFile> files, FileLanes lanes);

    /** The number of parts in which the new values come. Memory holds one at a time. */
    int parts() {
        return 1;
    }

    abstract Updater updater(int part);

    /** Passes on the new rows that replace none, given the source rows that have a match. */
    void insert(RoaringBitmap matchedSourceRows, Consumer<Batch> out) {}
}
