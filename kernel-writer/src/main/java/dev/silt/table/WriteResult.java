package dev.silt.table;

/**
 * What a write did.
 *
 * @param version the version that it made, or the latest if it was skipped or had nothing to change
 * @param skipped the table had the write's application version already, so nothing was written
 * @param rows the rows of the input
 * @param rowsCopied the rows that replace-where kept from the files that it rewrote
 */
public record WriteResult(
        long version,
        boolean skipped,
        long rows,
        long rowsCopied,
        int filesAdded,
        long bytesAdded,
        int filesRemoved,
        long bytesRemoved) {
    static WriteResult unchanged(long version, boolean skipped) {
        return new WriteResult(version, skipped, 0, 0, 0, 0, 0, 0);
    }
}
