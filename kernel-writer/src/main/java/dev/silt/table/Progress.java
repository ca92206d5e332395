package dev.silt.table;

import dev.silt.table.commit.Control;
import dev.silt.table.model.Result;

/**
 * A progress report for a listener from {@link OperationBuilder#onProgress}. An operation runs in steps, and the counts
 * are those of the current step. A step may repeat, as when a concurrent commit forces a new plan.
 */
public final class Progress extends Result {
    private final Control.Report counts;

    Progress(Control.Report counts) {
        this.counts = counts;
    }

    /** The current step, such as {@code write rows} or {@code find rows}. The text is for display and may change. */
    public String step() {
        return counts.step();
    }

    /** The number of rows processed so far, in a step that reads an input or returns rows. Otherwise 0. */
    public long rows() {
        return counts.rows();
    }

    /** The bytes of data files processed so far, in a step that works through files. Otherwise 0. */
    public long bytesDone() {
        return counts.bytesDone();
    }

    /** The total bytes of data files that the step is known to have to process. */
    public long bytesPlanned() {
        return counts.bytesPlanned();
    }

    /** How much of the step is done, from 0 to 1, or NaN if the size of the input is unknown. */
    public double share() {
        return counts.share();
    }

    @Override
    protected Record values() {
        return counts;
    }
}
