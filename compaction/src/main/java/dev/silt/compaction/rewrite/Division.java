package dev.silt.compaction.rewrite;

import dev.silt.columnar.task.Resources;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rewrite of one bin, divided among machines. Each takes a part of its files to sample, and then to sort its rows into
 * cells; each cell is written on its own. The bin is committed with the files of all its cells.
 */
public interface Division extends Serializable {
    /** Some rows of one cell, in a form that only the division reads. */
    record Block(int cell, int rows, byte[] bytes) implements Serializable {}

    int cells();

    /** Reads only the columns that decide a row's cell. A part with few rows may give no sample. */
    List<byte[]> sample(Bin part, Storage storage, Resources resources);

    /** Passes on each row of a part once. All parts must be given the samples of all, in the same order. */
    void scatter(Bin part, List<byte[]> samples, Storage storage, Resources resources, Consumer<Block> out);

    /** Writes the blocks of one cell, which it goes through several times, into new files. On failure it leaves none. */
    List<DataFile> write(long rows, Iterable<byte[]> blocks, Storage storage, Resources resources);
}
