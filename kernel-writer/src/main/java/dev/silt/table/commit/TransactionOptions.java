package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.Nullable;

/** The caller's conditions on a transaction, which apply to any kind of operation. */
@Internal
public final class TransactionOptions {
    final Applications applications = new Applications();

    @Nullable
    String tableId;

    int attemptsDespiteCancellation;

    @Nullable
    String note;

    /** Adds the operation parameter {@code note} to the commit's entry in the history. */
    public TransactionOptions note(String text) {
        note = text;
        return this;
    }

    /** Stores an application's version in the commit, and skips the commit if the table has reached it. */
    public TransactionOptions application(String applicationId, long version) {
        applications.add(applicationId, version);
        return this;
    }

    /** Moves a source's offset in the commit, and conflicts unless the table has it at {@code from}. */
    public TransactionOptions offsets(String source, long from, long to) {
        applications.addOffsets(source, from, to);
        return this;
    }

    /** Conflicts if the table has another id than the one that a long-lived writer opened. */
    public TransactionOptions onlyTable(String id) {
        tableId = id;
        return this;
    }

    /** Lets an operation that has been stopped still try this many times to commit the work that it has finished. */
    public TransactionOptions attemptsDespiteCancellation(int attempts) {
        attemptsDespiteCancellation = attempts;
        return this;
    }
}
