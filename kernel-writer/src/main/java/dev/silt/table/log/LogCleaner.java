package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.StorageException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Listings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Deletes the log files that no version inside the retention needs. */
final class LogCleaner {
    private final TableLog log;
    private volatile @Nullable String oldestCommit;

    LogCleaner(TableLog log) {
        this.log = log;
    }

    /** Like {@link #clean}, but does not list the whole log while its oldest commit is known to be young. */
    void cleanIfDue(TableState state) {
        FileInfo oldest = log.folder().status(Objects.requireNonNullElse(oldestCommit, LogFolder.commit(0)));
        if (oldest == null || oldest.modificationTime() <= cutoff(state)) {
            clean(state);
        }
    }

    /** Returns the number of commits, checksums, checkpoints and temporary files that it deleted. */
    int clean(TableState state) {
        if (!state.metadata().properties().cleansUpLog()
                || !CommitStores.of(log.storage()).allows(CommitStore.Maintenance.LOG_CLEANUP)) {
            return 0;
        }
        long cutoff = cutoff(state);
        List<FileInfo> files = log.folder().listAfter("");
        long keepFrom = KernelLog.completeCheckpoint(files, Math.min(state.version(), versionAt(cutoff, files)));
        // Under checkpointProtection, the history before the boundary must be deleted all at once or not at all.
        keepFrom = keepFrom < CheckpointProtection.boundary(state) ? -1 : keepFrom;
        List<String> expired = new ArrayList<>();
        String oldest = null;
        boolean dropsVersions = false;
        for (FileInfo file : files) {
            long version = LogFolder.version(file);
            if (version >= 0 && version < keepFrom) {
                expired.add(file.path());
                dropsVersions = true;
            } else if (isAbandoned(file, cutoff)) {
                expired.add(file.path());
            } else if (oldest == null && LogFolder.isCommit(file)) {
                oldest = file.path();
            }
        }
        if (dropsVersions) {
            checkReadable(keepFrom);
        }
        // Files are deleted oldest first, so a writer that still finds a commit knows that no later one was cleaned up.
        if (CheckpointProtection.boundary(state) > 0) {
            expired.sort(Comparator.comparing(CheckpointProtection::isCheckpoint));
        }
        delete(expired);
        oldestCommit = oldest;
        if (dropsVersions && state.protocol().writerFeatures().contains("v2Checkpoint")) {
            deleteSidecars(cutoff);
        }
        return expired.size() + (dropsVersions && CommitStores.isCatalog(log.storage()) ? deleteStaged(keepFrom) : 0);
    }

    /**
     * Deletes the staged commits, ratified or not, of versions that have left the log. Those of other versions stay,
     * because a reader may have got their names from the catalog.
     */
    private int deleteStaged(long keepFrom) {
        List<String> expired = new ArrayList<>();
        Listings.after(log.storage(), LogFolder.PATH + "/_staged_commits", "", file -> {
            long version = LogFolder.version(file);
            if (version >= 0 && version < keepFrom) {
                expired.add(file.path());
            }
        });
        delete(expired);
        return expired.size();
    }

    /** Deletes a commit whose previous version is not in the log and that no checkpoint covers. */
    void withdrawIfDetached(FileInfo commit) {
        long version = LogFolder.version(commit);
        LogFolder folder = log.folder();
        if (version > 0
                && folder.status(LogFolder.commit(version - 1)) == null
                && KernelLog.completeCheckpoint(folder.listAfter(""), version) < version
                && folder.holds(commit)) {
            delete(List.of(commit.path()));
        }
    }

    // A sidecar is written before the checkpoint that names it, so a young one is left alone.
    private void deleteSidecars(long cutoff) {
        try {
            delete(Sidecars.unused(
                    log, log.folder().listAfter(""), cutoff - Duration.ofDays(1).toMillis()));
        } catch (IOException e) {
            throw StorageException.of("clean up " + log.storage().location(LogFolder.PATH), e);
        }
    }

    private long cutoff(TableState state) {
        return log.clock().millis()
                - state.metadata().properties().logRetention().toMillis();
    }

    // The checkpoint is about to become the only record of the earlier versions, so check it before deleting them.
    private void checkReadable(long version) {
        log.withKernel(kernel -> {
            KernelLog.Segment segment = kernel.at(version);
            if (!segment.endsInCheckpoint()) {
                throw new DamagedTableException(
                        "The log of " + log.storage().location() + " was not cleaned up, because "
                                + LogFolder.checkpoint(version) + " is damaged. Repair.of(table) makes it anew.");
            }
            kernel.summarize(segment);
            if (!kernel.checkpointIsStamped()) {
                new ChecksumAudit(kernel).requireWholeCommits(segment);
            }
            return true;
        });
    }

    private void delete(List<String> paths) {
        try {
            log.storage().delete(paths);
        } catch (IOException e) {
            throw StorageException.of("clean up " + log.storage().location(LogFolder.PATH), e);
        }
    }

    /** The version that was the newest at the cutoff, which must stay readable, or -1. */
    private static long versionAt(long cutoff, List<FileInfo> files) {
        long version = -1;
        for (FileInfo file : files) {
            if (LogFolder.isCommit(file)) {
                if (file.modificationTime() > cutoff) {
                    break;
                }
                version = LogFolder.version(file);
            }
        }
        return version;
    }

    /** Whether this is the temporary file of a writer that was killed. */
    private static boolean isAbandoned(FileInfo file, long cutoff) {
        return file.name().startsWith(".")
                && file.name().endsWith(".tmp")
                && file.modificationTime() < cutoff - Duration.ofDays(1).toMillis();
    }
}
