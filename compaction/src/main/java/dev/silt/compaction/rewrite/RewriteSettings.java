package dev.silt.compaction.rewrite;

import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.write.WriteSpec;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a rewrite, and the rules that follow from them: which files need rewriting, and how large a bin is.
 *
 * @param purge whether to rewrite every file that has a deletion vector
 */
public record RewriteSettings(
        WriteSpec spec, boolean purge, @Nullable Duration timeLimit) implements Serializable {
    // The writer makes files of 2/3 to 4/3 of the target size. These limits lie just outside that range, so that a
    // second run finds nothing to do.
    private static final double SMALL = 0.6;
    private static final double OVERSIZED = 1.4;

    private static final double DELETED_SHARE = 0.05;

    /** A low estimate of a rewrite's speed. It keeps bins small enough that several finish within a time limit. */
    private static final long BYTES_PER_SECOND = 4 << 20;

    public RewriteSettings {
        spec = spec.withRowIds();
    }

    public long target() {
        return spec.targetFileSize();
    }

    public boolean isSmall(DataFile file) {
        return file.size() < SMALL * target();
    }

    public boolean isOversized(DataFile file) {
        return file.size() > OVERSIZED * target() && new LogStatistics(file).rows() != 1;
    }

    public boolean needsPurge(DataFile file) {
        DeletionVector vector = file.deletionVector();
        return vector != null && (purge || vector.cardinality() >= DELETED_SHARE * new LogStatistics(file).rows());
    }

    /**
     * Cuts files into bins of about equal size, in order.
     *
     * @param wantedBytes the minimum size of a bin, unless the files are smaller in total or the time limit needs
     *     smaller bins
     */
    public List<Bin> bins(List<DataFile> files, double wantedBytes) {
        return new Bin(files).split(binCount(DataFile.totalSize(files), wantedBytes));
    }

    /** The number of bins that {@link #bins} aims at for this much input. */
    public int binCount(long bytes, double wantedBytes) {
        double least = timeLimit == null
                ? wantedBytes
                : Math.min(wantedBytes, Math.max(2.0 * target(), (double) timeLimit.toSeconds() * BYTES_PER_SECOND));
        return (int) Math.max(1, bytes / least);
    }
}
