package dev.silt.table.commit;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import org.jspecify.annotations.Nullable;

/**
 * The store's reply to a commit was lost, so it is not known whether the commit took effect. Its data files were not
 * deleted, since the table may refer to them.
 *
 * <p>Call {@link #settle} once the store is reachable again. An operation that has an application id and version can
 * instead simply be repeated.
 */
public final class UnknownOutcomeException extends SiltException {
    private static final long serialVersionUID = 1L;

    private final long version;
    private final transient @Nullable SentCommit commit;

    UnknownOutcomeException(
            String location, long version, String reason, @Nullable Throwable cause, SentCommit commit) {
        super(
                "It is not known whether version " + version + " of " + location + " was committed: " + reason
                        + ". No data was deleted. Check the table's history before writing these rows again, or repeat"
                        + " the write if it has an application id and version.",
                cause);
        this.version = version;
        this.commit = commit;
    }

    /** The version that the commit has, if it took effect. */
    public long version() {
        return version;
    }

    /**
     * Finds out whether the commit took effect. If its version is still free, this sends the commit again, since the
     * first request could otherwise arrive at any time. The answer is final, and later calls repeat it.
     *
     * @return true if the commit is {@link #version}. False if it never will be: its data files are then deleted, and
     *     the operation can be run again.
     * @throws UnknownOutcomeException if the store still gives no answer, or the log no longer shows what happened
     * @throws InvalidCallException if this exception was deserialized, and so has no table to ask
     */
    public boolean settle() {
        if (commit == null) {
            throw new InvalidCallException(
                    "Only the process that sent version " + version + " can settle it. Check the table's history.");
        }
        return commit.settle();
    }
}
