package dev.silt.kafka;

import dev.silt.table.messages.MessageWriter;
import dev.silt.table.model.Result;

/** What one run stored, in all of its tables together. */
public final class IngestResult extends Result {
    private final MessageWriter.Totals totals;

    IngestResult(MessageWriter.Totals totals) {
        this.totals = totals;
    }

    /** The rows that it committed. In an upsert these include the deletes. */
    public long rows() {
        return totals.rows();
    }

    /** The messages that it added to the dead-letter table. After a replay, these are the messages that still fail. */
    public long deadLetters() {
        return totals.deadLetters();
    }

    /** The commits that it made for its rows. */
    public long commits() {
        return totals.commits();
    }

    /**
     * The version of its last commit, or else the one at which it started. Of several tables it is the highest, and if
     * there is no table yet it is -1.
     */
    public long version() {
        return totals.version();
    }

    @Override
    protected Record values() {
        return totals;
    }
}
