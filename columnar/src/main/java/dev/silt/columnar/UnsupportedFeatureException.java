package dev.silt.columnar;

/**
 * A table, file or statement uses a feature that Silt does not support. The message names it, and nothing has been
 * committed.
 */
public final class UnsupportedFeatureException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** Makes an exception whose message names the feature and, where there is one, an alternative. */
    public UnsupportedFeatureException(String message) {
        super(message);
    }
}
