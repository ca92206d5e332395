package dev.silt.columnar.compute;

/** Some work would make too many bytes of these rows at once. {@link Parts} catches it, and tries fewer rows. */
public final class BatchTooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** About which share of the rows would fit. */
    final double share;

    BatchTooLargeException(double share) {
        super("The rows must be worked on in parts.", null, false, false);
        this.share = share;
    }
}
