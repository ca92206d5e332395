package dev.silt.compaction.verify;

import dev.silt.table.model.Fault;
import dev.silt.table.model.Result;
import java.util.List;

/** What {@link Verify} found. */
public final class VerifyResult extends Result {
    private final Counts counts;

    record Counts(long version, boolean deep, long files, long bytes, long rows, long faultCount, List<Fault> faults) {}

    VerifyResult(Counts counts) {
        this.counts = counts;
    }

    /** Whether there is no fault. */
    public boolean isSound() {
        return faultCount() == 0;
    }

    /** The newest version in the log. If that cannot be read, no data file was checked. */
    public long version() {
        return counts.version();
    }

    /** Whether every page was read. */
    public boolean deep() {
        return counts.deep();
    }

    /** The data and change files that were checked. */
    public long files() {
        return counts.files();
    }

    /** The size that the log gives those files. */
    public long bytes() {
        return counts.bytes();
    }

    /** The live rows that a deep run read. */
    public long rows() {
        return counts.rows();
    }

    /** The number of faults. */
    public long faultCount() {
        return counts.faultCount();
    }

    /** The first 10,000 faults, those of the log first. {@link Verify#onFault} receives all of them. */
    public List<Fault> faults() {
        return counts.faults();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
