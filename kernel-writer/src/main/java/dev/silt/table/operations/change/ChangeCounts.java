package dev.silt.table.operations.change;

/** The values behind the public {@code ChangeResult}, where they are documented. */
public record ChangeCounts(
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

    static ChangeCounts skipped(long version) {
        return new ChangeCounts(version, true, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }
}
