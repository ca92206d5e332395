package dev.silt.table.model;

/**
 * One thing that is wrong with a table, as verify and repair report it.
 *
 * @param file the file at fault, relative to the table's folder unless the log names it by a full path
 * @param problem a sentence that says what is wrong
 * @param remedy a sentence or two that say what to do
 * @param repairable whether repair can fix it
 */
public record Fault(Kind kind, String file, String problem, String remedy, boolean repairable) {
    /** What is at fault. A later release may add kinds. */
    public enum Kind {
        /**
         * A commit is missing, truncated, empty or holds another version, or a checksum or checkpoint contradicts it.
         */
        COMMIT,
        /** A checkpoint, its sidecar or a log compaction file is missing, unreadable or contradicts the commits. */
        CHECKPOINT,
        /** A {@code .crc} file is unreadable, has wrong totals, or belongs to another commit. */
        CHECKSUM,
        /** The file {@code _last_checkpoint} is unreadable or names a version that the log lacks. */
        LAST_CHECKPOINT,
        /** Delta Kernel, Silt and the commits do not give the same table. */
        REPLAY,
        /** A data file of the latest version is missing, has the wrong size or cannot be decoded. */
        DATA_FILE,
        /** A deletion vector of the latest version is missing, truncated or fails its checksum. */
        DELETION_VECTOR,
        /** A change file inside the retention is missing, has the wrong size or cannot be decoded. */
        CHANGE_FILE,
        /** The statistics in the log do not hold for a data file's rows. */
        STATISTICS,
        /** A row breaks NOT NULL, a CHECK constraint, a column's length or a generated column's formula. */
        CONSTRAINT
    }

    /** The file, the problem and the remedy in one line. */
    @Override
    public String toString() {
        return file + ": " + problem + " " + remedy;
    }
}
