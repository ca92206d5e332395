package dev.silt.compaction.rewrite;

import dev.silt.columnar.task.Resources;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A way to arrange a partition's rows in files: which files to take, and the order and cuts of the new ones. */
public interface Layout extends Serializable {
    /** Whether a file can matter to {@link #plan}. The others are dropped as the log is read. */
    default boolean considers(DataFile file) {
        return true;
    }

    /** The work to do on the live files of one partition, which come oldest first and have only their row counts for statistics. */
    List<Bin> plan(List<DataFile> partition);

    /** The work still to do on the files that one run has just made in a partition. */
    List<Bin> replan(List<DataFile> made);

    /** Writes a bin's rows into new files. It commits nothing, and on failure leaves no file. */
    List<DataFile> rewrite(Bin bin, Storage storage, Resources resources);

    /**
     * A way for about {@code tasks} machines to share a bin's {@link #rewrite}, or null if it is better left to one.
     *
     * @param rows the bin's live rows
     */
    default @Nullable Division divide(Bin bin, long rows, int tasks) {
        return null;
    }

    /** Parameters for the table's history, under Spark's names. */
    Map<String, String> parameters();
}
