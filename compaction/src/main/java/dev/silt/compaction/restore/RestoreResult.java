package dev.silt.compaction.restore;

/**
 * What a restore did. A file whose deletion vector changes counts as both removed and restored.
 *
 * @param version the version that the restore made, or the latest if that is the one that was asked for
 * @param restoredVersion the version that the table now equals
 * @param files the table's files afterwards
 * @param bytes the table's size afterwards
 */
public record RestoreResult(
        long version,
        long restoredVersion,
        long filesRestored,
        long bytesRestored,
        long filesRemoved,
        long bytesRemoved,
        long files,
        long bytes) {}
