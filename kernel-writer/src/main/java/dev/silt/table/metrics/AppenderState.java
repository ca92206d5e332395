package dev.silt.table.metrics;

/** The state of an appender, for health checks. */
public enum AppenderState {
    /** It takes rows and commits them. */
    RUNNING,
    /** The store has failed. It keeps its rows, takes more until it is full, and tries again. */
    RETRYING,
    /** It has given up, and refuses all calls. Close it and open another. */
    STOPPED,
    /** It was closed, and has finished its commits. */
    CLOSED
}
