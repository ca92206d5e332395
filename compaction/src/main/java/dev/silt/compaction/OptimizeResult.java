package dev.silt.compaction;

import java.io.Serializable;

/**
 * What a compaction or a Z-order did. After a dry run, it tells what would be removed.
 *
 * @param version the last version that it committed, or the one that it planned with if it committed none
 * @param partitions the partitions in which files were replaced
 * @param binsLost the groups of files that another writer changed first, and which stay as that writer left them
 * @param finished false if the time limit ended the work early
 */
public record OptimizeResult(
        long version,
        int commits,
        long partitions,
        long filesRemoved,
        long bytesRemoved,
        long filesAdded,
        long bytesAdded,
        int binsLost,
        boolean finished)
        implements Serializable {}
