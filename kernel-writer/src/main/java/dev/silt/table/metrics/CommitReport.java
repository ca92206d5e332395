package dev.silt.table.metrics;

import java.time.Duration;

/**
 * The metrics of one operation's commit. The file, byte and row counts are zero unless the outcome is
 * {@link Outcome#COMMITTED}.
 */
public interface CommitReport {
    /** How a commit ended. */
    enum Outcome {
        /** It is in the table. */
        COMMITTED,
        /** It is not in the table, because of a conflict, a failure or a cancellation. */
        FAILED,
        /** The store's answer was lost. */
        UNKNOWN
    }

    /** The table's location. */
    String table();

    /** The operation's name in the table's history, such as WRITE, MERGE, OPTIMIZE or STREAMING UPDATE. */
    String operation();

    /** How it ended. */
    Outcome outcome();

    /** The version that it made, or -1 if it is not known to have made one. */
    long version();

    /**
     * How many times it was checked against the newest version. More than one means that it lost a race or had to
     * reload.
     */
    int attempts();

    /** How many times another writer changed what it relied on, so that it was planned again or failed. */
    int conflicts();

    /** The number of {@code add} actions. A file that gets a deletion vector counts as added and as removed. */
    long filesAdded();

    /** The size of the added files. */
    long bytesAdded();

    /** The number of {@code remove} actions. */
    long filesRemoved();

    /** The size of the removed files. */
    long bytesRemoved();

    /** The rows that a write, a merge or an appender wrote, copied ones included. It is zero for other operations. */
    long rowsWritten();

    /**
     * The time from the start of the operation to the outcome. It includes writing the data files, but no checkpoint.
     */
    Duration duration();
}
