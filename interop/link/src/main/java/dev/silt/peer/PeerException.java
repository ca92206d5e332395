package dev.silt.peer;

/** An error that the other engine raised, in its own words. The peer can still be called. */
public final class PeerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    PeerException(String message) {
        super(message);
    }
}
