package dev.silt.table.log;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.model.DataFile;
import java.util.Locale;

/**
 * Limits the files that one operation changes. It holds them all until its commit, so too many would exhaust the heap.
 */
public final class ChangedFileLimit {
    /** What a file takes beside its own object: the rows that change in it, its action, and its line of the commit. */
    private static final int EXTRA_BYTES = 600;

    private final long mostBytes = Runtime.getRuntime().maxMemory() / 3 * 2;
    private long bytes;
    private long files;

    /**
     * Counts one more changed file.
     *
     * @throws InvalidCallException if the files no longer fit the heap
     */
    public void add(DataFile file) {
        bytes += FileList.heapBytes(file) + EXTRA_BYTES;
        if (bytes > mostBytes) {
            throw new InvalidCallException(String.format(
                    Locale.ROOT,
                    "The operation changes more than %,d files, which is all that one commit can hold in this Java heap."
                            + " Change some partitions at a time, compact the table first, or raise -Xmx by %,d MiB for each"
                            + " further 100,000 files.",
                    files,
                    (long) Math.ceil(1.5 * 100_000 * bytes / (files + 1) / (1 << 20))));
        }
        files++;
    }
}
