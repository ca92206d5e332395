package dev.silt.table;

import dev.silt.table.model.Result;
import dev.silt.table.operations.convert.ConvertCounts;

/** What a conversion did. */
public final class ConvertResult extends Result {
    private final ConvertCounts counts;

    ConvertResult(ConvertCounts counts) {
        this.counts = counts;
    }

    /** The version that it made, or the latest if it was skipped. */
    public long version() {
        return counts.version();
    }

    /** Whether the folder was a Delta table already. */
    public boolean skipped() {
        return counts.skipped();
    }

    /** The Parquet files that are now in the table. */
    public int files() {
        return counts.files();
    }

    /** The size of those files. */
    public long bytes() {
        return counts.bytes();
    }

    /** The rows of those files. */
    public long rows() {
        return counts.rows();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
