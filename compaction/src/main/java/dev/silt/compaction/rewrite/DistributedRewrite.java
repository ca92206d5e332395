package dev.silt.compaction.rewrite;

import dev.silt.columnar.task.Resources;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rewrite of one bin, shared among machines. Each machine takes a part of the bin's files, samples it, and then
 * scatters its rows into cells, which are ranges of the new row order. Each cell is written independently, and the bin
 * is committed with the files of all its cells.
 */
public interface DistributedRewrite extends Serializable {
    /** Some rows of one cell, in a form that only the division reads. */
    record Block(int cell, int rows, byte[] bytes) implements Serializable {}

    int cells();

    /** Reads only the columns that decide a row's cell. A part with few rows may give no sample. */
    List<byte[]> sample(Bin part, Storage storage, Resources resources);

    /** Assigns each row of a part to a cell. Every part must be given the samples of all parts, in the same order. */
    void scatter(Bin part, List<byte[]> samples, Storage storage, Resources resources, Consumer<Block> out);

    /**
     * Writes one cell's rows into new files. It iterates over the blocks several times, and leaves no file on failure.
     */
    List<DataFile> write(long rows, Iterable<byte[]> blocks, Storage storage, Resources resources);
}
