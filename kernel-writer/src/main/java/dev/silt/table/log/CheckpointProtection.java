package dev.silt.table.log;

import dev.silt.table.model.TableMetadata;

/**
 * The table feature {@code checkpointProtection}, which DROP FEATURE adds. The checkpoints before its boundary version
 * let readers that lack the dropped feature avoid the older commits. Log clean-up must therefore delete that history
 * all at once, and its commits before its checkpoints.
 */
public final class CheckpointProtection {
    public static final String FEATURE = "checkpointProtection";
    public static final String BOUNDARY = "delta.requireCheckpointProtectionBeforeVersion";

    private CheckpointProtection() {}

    /** The metadata with the history before a version protected. */
    public static TableMetadata before(long version, TableMetadata metadata) {
        return metadata.withProperty(BOUNDARY, Long.toString(version));
    }

    /** The version before which the history is protected, or 0 if none is. */
    static long boundary(TableState state) {
        return state.protocol().writerFeatures().contains(FEATURE)
                ? Long.parseLong(state.metadata().configuration().getOrDefault(BOUNDARY, "0"))
                : 0;
    }

    static boolean isCheckpoint(String logFile) {
        return logFile.contains(".checkpoint.");
    }
}
