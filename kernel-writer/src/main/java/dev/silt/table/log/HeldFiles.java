package dev.silt.table.log;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.model.DataFile;
import java.util.Locale;

/** Counts the files that one operation changes, and so holds until its commit, and refuses more than the heap can take. */
public final class HeldFiles {
    /** What a file takes beside its own object: the rows that change in it, its action, and its line of the commit. */
    private static final int EXTRA_BYTES = 600;

    private final long mostBytes = Runtime.getRuntime().maxMemory() / 3 * 2;
    private long bytes;
    private long files;

    /**
     * Counts one more.
     *
     * @throws InvalidCallException if it is one too many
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
