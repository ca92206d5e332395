package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import java.util.concurrent.atomic.LongAdder;

/** Counters of what readers have read and skipped, which many may share. Pages count in requested columns only. */
@Internal
public final class ReadMetrics {
    final LongAdder filesRead = new LongAdder();
    final LongAdder rowGroupsRead = new LongAdder();
    final LongAdder rowGroupsSkipped = new LongAdder();
    final LongAdder pagesRead = new LongAdder();
    final LongAdder pagesSkipped = new LongAdder();
    final LongAdder rowsRead = new LongAdder();
    final LongAdder rowsSkipped = new LongAdder();
    final LongAdder bytesRead = new LongAdder();

    public long filesRead() {
        return filesRead.sum();
    }

    public long rowGroupsRead() {
        return rowGroupsRead.sum();
    }

    public long rowGroupsSkipped() {
        return rowGroupsSkipped.sum();
    }

    public long pagesRead() {
        return pagesRead.sum();
    }

    /** The pages skipped inside row groups that were read. */
    public long pagesSkipped() {
        return pagesSkipped.sum();
    }

    public long rowsRead() {
        return rowsRead.sum();
    }

    public long rowsSkipped() {
        return rowsSkipped.sum();
    }

    public long bytesRead() {
        return bytesRead.sum();
    }
}
