package dev.silt.compaction.rewrite;

import dev.silt.columnar.task.Resources;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A strategy for arranging a partition's rows, such as bin-packing or Z-order. It chooses the files to rewrite, the
 * order of their rows, and where each new file ends.
 */
public interface Layout extends Serializable {
    /** Whether a file can matter to {@link #plan}. The others are dropped as the log is read. */
    default boolean considers(DataFile file) {
        return true;
    }

    /**
     * Chooses the bins to rewrite among one partition's live files. The files come oldest first, and their statistics
     * hold only row counts.
     */
    List<Bin> plan(List<DataFile> partition);

    /** Chooses bins for a further pass among the files that this run has just written in a partition. */
    List<Bin> replan(List<DataFile> made);

    /** Writes a bin's rows into new files. It commits nothing, and on failure leaves no file. */
    List<DataFile> rewrite(Bin bin, Storage storage, Resources resources);

    /**
     * Returns a way for about {@code tasks} machines to share a bin's {@link #rewrite}, or null if one machine should
     * do it.
     *
     * @param rows the bin's live rows
     */
    default @Nullable DistributedRewrite divide(Bin bin, long rows, int tasks) {
        return null;
    }

    /** The commit's operation parameters, under Spark's names. */
    Map<String, String> parameters();
}
