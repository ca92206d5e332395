package dev.silt.table.metrics;

import java.time.Duration;

/** One run of a scan, or of its {@code count()}. */
public interface ScanReport {
    /** The table's location. */
    String table();

    /** Whether it ended with an exception. */
    boolean failed();

    /** The data files that were opened. */
    long filesRead();

    /** The table's other data files. */
    long filesSkipped();

    /** The bytes that were fetched from data files. */
    long bytesRead();

    /** The rows that it returned or counted. */
    long rowsReturned();

    /** The time until it ended, with what the caller spent on the rows. */
    Duration duration();
}
