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

    /** The snapshot's data files that were not opened. */
    long filesSkipped();

    /** The bytes that were fetched from data files. */
    long bytesRead();

    /** The rows that it returned or counted. */
    long rowsReturned();

    /** The time until the scan ended, including the time that the caller spent on the rows. */
    Duration duration();
}
