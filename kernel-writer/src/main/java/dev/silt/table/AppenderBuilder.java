package dev.silt.table;

import dev.silt.columnar.SiltException;
import dev.silt.table.ingest.AppendSink;
import dev.silt.table.ingest.Appender;
import java.time.Duration;

/** Opens an {@link Appender} on a table that exists. */
public final class AppenderBuilder {
    private final DeltaTable table;
    private Duration maxDelay = Duration.ofMillis(500);
    private long commitBytes = 64 << 20;

    AppenderBuilder(DeltaTable table) {
        this.table = table;
    }

    /** How long a row waits for others before its commit starts. Half a second by default. */
    public AppenderBuilder maxDelay(Duration delay) {
        if (delay.isNegative() || delay.compareTo(Duration.ofDays(1)) > 0) {
            throw new SiltException("The delay of an appender must be between zero and a day, not " + delay + ".");
        }
        maxDelay = delay;
        return this;
    }

    /**
     * The bytes of rows in memory at which a commit starts early: 64 MiB by default, and never more than an eighth of the
     * memory budget. Callers wait while the appender holds twice as many.
     */
    public AppenderBuilder commitSize(long bytes) {
        if (bytes <= 0) {
            throw new SiltException("The commit size must be positive, not " + bytes + ".");
        }
        commitBytes = bytes;
        return this;
    }

    public DeltaTable table() {
        return table;
    }

    /** The caller closes the appender. Rows that it holds when the process ends are not stored. */
    public Appender open() {
        return new Appender(
                table.log(), new AppendSink(table.log()), rows -> new JavaRows(rows, false), maxDelay, commitBytes);
    }
}
