package dev.silt.columnar.parquet.write;

/** Decides how large each file should be, and predicts the stored size of rows from those encoded before. */
final class FileSizer {
    /** The fraction by which a file may miss the target. A little under 5%, since the footer's size is an estimate. */
    private static final double TOLERANCE = 0.047;

    /** If the row count is known, the fraction by which a file may miss its equal share. Later files make up for it. */
    private static final double EVEN_TOLERANCE = 0.02;

    private static final int FEW_FILES = 10;
    private static final double MOST_OF_TARGET = 1.38;

    private final double target;
    private double previousFileBytes;
    private double storedPerMemoryByte = 0.25;
    private double storedPerRow = Double.NaN;
    private long measuredBytes;

    /** The range of sizes at which a file counts as complete, and the size to aim for. */
    record Window(double low, double goal, double high) {}

    FileSizer(long target) {
        this.target = (double) target;
    }

    /**
     * Updates the size estimates from encoded rows. Few rows compress worse than many, so a small sample has less
     * weight, unless {@code misjudged} says that the estimate has just made a file too large.
     */
    void observe(int rows, long rowBytes, long storedBytes, boolean misjudged) {
        double weight = misjudged || rowBytes >= measuredBytes ? 1 : (double) rowBytes / measuredBytes;
        double perRow = (double) storedBytes / rows;
        storedPerMemoryByte += weight * ((double) storedBytes / Math.max(1, rowBytes) - storedPerMemoryByte);
        storedPerRow = weight == 1 ? perRow : storedPerRow + weight * (perRow - storedPerRow);
        measuredBytes = Math.max(measuredBytes, rowBytes);
    }

    /** Records the size of the previous file, or 0 at the start of a new run of rows. */
    void follow(long fileBytes) {
        previousFileBytes = fileBytes == 0 ? 0 : Math.max(target * 2 / 3, Math.min(target * 4 / 3, (double) fileBytes));
    }

    /** Estimates the in-memory size of rows that will take {@code storedBytes} in the file. */
    long memoryBytes(double storedBytes) {
        return (long) (storedBytes / storedPerMemoryByte);
    }

    /** The window of a file in a stream of unknown length. */
    Window window() {
        return new Window(target * (1 - TOLERANCE), target, target * (1 + TOLERANCE));
    }

    /**
     * The window of a file that has {@code fileBytes} so far, with {@code rowsLeft} rows for it and the files after it.
     * The rows are spread over the number of equal files that comes closest to the target; the last file takes them all.
     */
    Window window(double fileBytes, long rowsLeft, double memoryBytesPerRow) {
        double total = fileBytes
                + rowsLeft * (Double.isNaN(storedPerRow) ? memoryBytesPerRow * storedPerMemoryByte : storedPerRow);
        // For the last few files, aim at the previous file's size, so that noise in the estimate does not change their
        // number and with it their size.
        double wanted = previousFileBytes > 0 && total < FEW_FILES * target ? previousFileBytes : target;
        double fewer = Math.max(1, Math.floor(total / wanted));
        boolean fewerIsCloser = total / fewer - wanted <= wanted - total / (fewer + 1);
        double files = fewerIsCloser && total / fewer <= MOST_OF_TARGET * target ? fewer : fewer + 1;
        if (files == 1) {
            return new Window(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
        }
        Window near = window();
        double goal = total / files;
        if (goal > near.low() && goal < near.high()) {
            // Keep the goal away from the window's edge, or about half the files would overshoot and be encoded again.
            double inner = Math.max(target * (1 - 0.9 * TOLERANCE), Math.min(target * (1 + 0.9 * TOLERANCE), goal));
            return new Window(
                    Math.max(near.low(), inner * (1 - EVEN_TOLERANCE)),
                    inner,
                    Math.min(near.high(), inner * (1 + EVEN_TOLERANCE)));
        }
        return new Window(goal * (1 - EVEN_TOLERANCE), goal, goal * (1 + EVEN_TOLERANCE));
    }
}
