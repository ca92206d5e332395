package dev.silt.columnar.compute;

/** Signals that processing these rows at once would allocate too much. {@link Parts} retries with fewer rows. */
public final class BatchTooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The estimated fraction of the rows that would fit. */
    final double share;

    BatchTooLargeException(double share) {
        super("The rows must be worked on in parts.", null, false, false);
        this.share = share;
    }
}
