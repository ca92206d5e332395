package dev.silt.compaction.vacuum;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Workers;
import dev.silt.table.log.StoredCommit;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.FileInfo;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that the versions inside the retention need. Each is live now or was removed by a commit after the
 * cutoff. Tombstones do not suffice: checkpoints drop them, and one may be dated long before its commit.
 */
final class RetainedVersions {
    private static final int COMMITS_AT_ONCE = 16;

    private final TableLog log;
    private final Duration retention;
    private final long cutoff;
    private final Workers workers;
    private final NavigableMap<Long, FileInfo> commits;
    /** Whether the table ever had a shorter retention in the commits read, so that tombstones may be gone. */
    private boolean mayLackTombstones;
    /** The oldest commit whose files have been marked as needed. */
    private long oldestKept = Long.MAX_VALUE;

    /** Lists the log, which must happen before the latest version is read. */
    RetainedVersions(TableLog log, Duration retention, long cutoff, Workers workers) {
        this.log = log;
        this.retention = retention;
        this.cutoff = cutoff;
        this.workers = workers;
        this.commits = log.commitFiles();
    }

    /** Keeps the live files and those of recent tombstones. Returns the partition columns of all tombstones. */
    Set<String> protectLatest(TableState latest, VacuumCandidates candidates) {
        Set<String> partitionColumns = new HashSet<>();
        Runnable reset = () -> {
            partitionColumns.clear();
            candidates.forgetUncompared();
        };
        latest.replay(reset, action -> {
            if (action instanceof DataFile file) {
                candidates.keepLive(file);
            } else if (action instanceof RemovedFile file) {
                candidates.noteTombstone(
                        file, Objects.requireNonNullElse(file.deletionTimestamp(), Long.MIN_VALUE) <= cutoff);
                if (file.partitionValues() != null) {
                    partitionColumns.addAll(file.partitionValues().keySet());
                }
            }
        });
        if (!commits.isEmpty() && commits.lastKey() > latest.version()) {
            throw new DamagedTableException("The log of " + log.storage().location() + " is damaged: it has version "
                    + commits.lastKey() + " but not version " + (latest.version() + 1) + ".");
        }
        candidates.compare();
        return partitionColumns;
    }

    /**
     * Keeps the files that earlier versions inside the retention need, and those that do not belong to the table.
     * Returns how many files are kept only because the log does not reach back far enough to show that they are
     * unneeded.
     */
    long protectEarlier(long latest, VacuumCandidates candidates) {
        long missing = protectCommits(latest, candidates);
        candidates.compare();
        recognizeInOlderCommits(candidates);
        candidates.compare();
        candidates.keepOthers();
        return missing < 0 || tombstonesReachCutoff(missing + 1) ? 0 : candidates.keepAllWithoutTombstone();
    }

    /**
     * Keeps the files of every commit after the cutoff, newest first. Returns the first version that is missing from
     * the log, or -1 if none was.
     */
    private long protectCommits(long latest, VacuumCandidates candidates) {
        long firstWrittenInside = commits.entrySet().stream()
                .filter(commit -> commit.getValue().modificationTime() > cutoff)
                .mapToLong(Map.Entry::getKey)
                .findFirst()
                .orElse(commits.isEmpty() ? 0 : commits.lastKey() + 1);
        ReadsAhead reads = new ReadsAhead();
        long unread = latest;
        for (long version = latest; version >= 0 && !candidates.isDecided(); version--) {
            workers.checkCancelled();
            while (unread >= 0 && reads.hasRoom(unread >= firstWrittenInside ? COMMITS_AT_ONCE : 1)) {
                reads.start(unread--);
            }
            StoredCommit commit = reads.next();
            if (commit == null) {
                return version;
            }
            // A commit counts as old only if both its file time and its recorded timestamp are before the cutoff.
            if (version < firstWrittenInside
                    && Objects.requireNonNullElse(commit.info().timestamp(), Long.MIN_VALUE) <= cutoff) {
                break;
            }
            commit.forEach(action -> {
                candidates.keep(action);
                mayLackTombstones |= action instanceof TableMetadata metadata && dropsTombstonesSooner(metadata);
            });
            candidates.compareIfDue();
            oldestKept = version;
        }
        return -1;
    }

    /**
     * Looks in older commits for files with unusual names. Once a checkpoint has dropped such a file's tombstone, only
     * these commits show that it belongs to the table.
     */
    private void recognizeInOlderCommits(VacuumCandidates candidates) {
        Iterator<Long> versions =
                commits.headMap(oldestKept, false).descendingKeySet().iterator();
        ReadsAhead reads = new ReadsAhead();
        while (versions.hasNext() && candidates.hasOldOthers()) {
            workers.checkCancelled();
            while (versions.hasNext() && reads.hasRoom(COMMITS_AT_ONCE)) {
                reads.start(versions.next());
            }
            while (!reads.isEmpty()) {
                StoredCommit commit = reads.next();
                if (commit != null) {
                    commit.forEach(candidates::recognize);
                }
            }
            candidates.compareIfDue();
        }
    }

    /** A queue of commits that are being fetched in parallel, limited by their number and total size. */
    private final class ReadsAhead {
        private final Deque<Workers.Task<@Nullable StoredCommit>> tasks = new ArrayDeque<>();
        private final Deque<Long> sizes = new ArrayDeque<>();
        private long bytes;

        boolean isEmpty() {
            return tasks.isEmpty();
        }

        boolean hasRoom(int most) {
            return tasks.size() < most && bytes < StoredCommit.LARGE_BYTES / 2;
        }

        void start(long version) {
            FileInfo file = commits.get(version);
            sizes.add(file == null ? 0 : file.size());
            bytes += sizes.getLast();
            tasks.add(workers.<@Nullable StoredCommit>offload(() -> StoredCommit.find(log, version, file)));
        }

        /** The commit that was started first, or null if it has left the log. */
        @Nullable
        StoredCommit next() {
            bytes -= sizes.remove();
            return tasks.remove().join();
        }
    }

    private boolean tombstonesReachCutoff(long oldestVersion) {
        try {
            return !mayLackTombstones
                    && !dropsTombstonesSooner(log.at(oldestVersion).metadata());
        } catch (SiltException unreadable) {
            // Another engine's clean-up can leave commits without the checkpoint that they follow.
            return false;
        }
    }

    private boolean dropsTombstonesSooner(TableMetadata metadata) {
        return VacuumOperation.ownRetention(metadata).compareTo(retention) < 0;
    }
}
