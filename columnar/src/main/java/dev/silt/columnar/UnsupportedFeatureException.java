package dev.silt.columnar;

/** A table or file uses something that Silt cannot uphold. The message names it, and nothing has been written. */
public final class UnsupportedFeatureException extends SiltException {
    private static final long serialVersionUID = 1L;

    public UnsupportedFeatureException(String message) {
        super(message);
    }
}
