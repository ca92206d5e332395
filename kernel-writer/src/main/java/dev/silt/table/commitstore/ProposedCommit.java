package dev.silt.table.commitstore;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A commit that Silt asks a {@link CommitStore} to accept. Its data files are durable. Only Silt implements this. */
public interface ProposedCommit {
    /** The version that the commit is to be. Version 0 creates the table. */
    long version();

    /** The id in the table's {@code metaData} action. */
    String tableId();

    /** The commit's time in milliseconds since 1970. In a catalog-managed table it is the in-commit timestamp. */
    long timestamp();

    /** Whether the commit has a {@code metaData} or {@code protocol} action, of which a catalog may keep a copy. */
    boolean changesMetadata();

    /** The table's definition before the commit, or null for version 0. */
    @Nullable
    TableDescription before();

    /** The table's definition after the commit. */
    TableDescription after();

    /** A copy of the commit's file: one action on each line, as JSON in UTF-8. */
    byte[] bytes();

    /**
     * Writes the commit into {@code _delta_log/_staged_commits}, for the catalog to ratify. A second call returns the
     * same file.
     *
     * @throws IOException if it could not be written. Let it propagate from {@link CommitStore#commit}, and the commit
     *     fails with nothing committed.
     */
    StagedCommit stage() throws IOException;

    /**
     * Writes the commit straight into {@code _delta_log} with a put-if-absent, as a catalog may want for version 0.
     *
     * @return whether the file there is this commit, from this call or an earlier one
     * @throws IOException if the file could not be written, or it is not known whether it was. Let it propagate from
     *     {@link CommitStore#commit}.
     */
    boolean putInLog() throws IOException;
}
