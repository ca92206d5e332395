package dev.silt.table;

import dev.silt.table.commit.Control;
import dev.silt.table.model.Result;

/** How far an operation is. It goes through steps, and a step may come again, as after a lost race. */
public final class Progress extends Result {
    private final Control.Report counts;

    Progress(Control.Report counts) {
        this.counts = counts;
    }

    /** What the operation is doing, such as {@code write rows} or {@code find rows}. It is for people, and may change. */
    public String step() {
        return counts.step();
    }

    /** The rows so far, in a step that reads an input or returns rows. Otherwise 0. */
    public long rows() {
        return counts.rows();
    }

    /** The size of the table's files that the step has dealt with, in a step that works through files. Otherwise 0. */
    public long bytesDone() {
        return counts.bytesDone();
    }

    /** The size of the table's files that the step has to deal with, as far as it knows. */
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
