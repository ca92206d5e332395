package dev.silt.table.operations.write;

/** The values behind the public {@code WriteResult}, where they are documented. */
public record WriteCounts(
        long version,
        boolean skipped,
        long rows,
        long rowsCopied,
        int filesAdded,
        long bytesAdded,
        int filesRemoved,
        long bytesRemoved) {
    public static WriteCounts unchanged(long version, boolean skipped) {
        return new WriteCounts(version, skipped, 0, 0, 0, 0, 0, 0);
    }
}
