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
 * What a rewrite aims at.
 *
 * @param purge whether one deleted row is reason enough to rewrite a file
 */
public record Goal(WriteSpec spec, boolean purge, @Nullable Duration timeLimit) implements Serializable {
    // A little outside the 2/3 to 4/3 of the target that the writer makes, so that a second run finds nothing to do.
    private static final double SMALL = 0.6;
    private static final double OVERSIZED = 1.4;

    private static final double DELETED_SHARE = 0.05;

    /** A low guess at the speed of a rewrite, from which bins are sized to fit a time limit several times. */
    private static final long BYTES_PER_SECOND = 4 << 20;

    public Goal {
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
     * @param wantedBytes the least input for a bin, if there is that much and time allows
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
