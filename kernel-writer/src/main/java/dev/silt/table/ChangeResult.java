package dev.silt.table;

/**
 * What a merge, update or delete did.
 *
 * @param version the version that it made, or the one that it read if it was skipped or had nothing to change
 * @param skipped the table had its application version already, so nothing was written
 * @param sourceRows the rows of a merge's source
 * @param rowsCopied unchanged rows of the files that it rewrote
 * @param filesRead the files in which it looked for rows to change
 * @param filesMarked the files that it gave a new deletion vector
 */
public record ChangeResult(
        long version,
        boolean skipped,
        long sourceRows,
        long rowsInserted,
        long rowsUpdated,
        long rowsDeleted,
        long rowsCopied,
        int filesRead,
        int filesAdded,
        long bytesAdded,
        int filesRemoved,
        long bytesRemoved,
        int filesMarked) {

    static ChangeResult skipped(long version) {
        return new ChangeResult(version, true, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }
}
