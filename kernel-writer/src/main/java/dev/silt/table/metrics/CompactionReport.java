package dev.silt.table.metrics;

import java.time.Duration;

/** One compaction, Z-order or auto-compaction that has returned. */
public interface CompactionReport {
    /** The table's location. */
    String table();

    /** The number of new files. */
    long filesAdded();

    /** The size of the new files. */
    long bytesAdded();

    /** The number of files that were replaced. */
    long filesRemoved();

    /** The size of the replaced files. */
    long bytesRemoved();

    /** The time in which this process rewrote and committed files. */
    Duration duration();
}
