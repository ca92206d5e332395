package dev.silt.table;

import dev.silt.table.model.Result;
import dev.silt.table.operations.convert.ConvertCounts;

/** The version and the totals of a conversion. The totals are zero if it was skipped. */
public final class ConvertResult extends Result {
    private final ConvertCounts counts;

    ConvertResult(ConvertCounts counts) {
        this.counts = counts;
    }

    /** The version that was committed, or the latest if the conversion was skipped. */
    public long version() {
        return counts.version();
    }

    /** Whether the folder was a Delta table already. */
    public boolean skipped() {
        return counts.skipped();
    }

    /** The number of Parquet files that were added to the table. */
    public int files() {
        return counts.files();
    }

    /** The total size of those files, in bytes. */
    public long bytes() {
        return counts.bytes();
    }

    /** The number of rows in those files. */
    public long rows() {
        return counts.rows();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
