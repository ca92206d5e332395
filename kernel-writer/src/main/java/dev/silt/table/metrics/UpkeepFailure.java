package dev.silt.table.metrics;

/** A failure of the work that follows a commit. A later commit tries that work again. */
public interface UpkeepFailure {
    /** The work that follows a commit. */
    enum Task {
        /** Copying a catalog's commit into the log, or updating the table's entry in its catalog. */
        PUBLISH,
        /** Writing the version's checksum file. */
        CHECKSUM,
        /** Writing a checkpoint, and cleaning up the log. */
        CHECKPOINT,
        /** Auto-compaction. */
        COMPACTION
    }

    /** The table's location. */
    String table();

    /** The version that the work followed. */
    long version();

    /** What failed. */
    Task task();

    /** Why it failed. */
    Throwable cause();
}
