package dev.silt.compaction.vacuum;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Workers;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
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
    private final NavigableMap<Long, Long> commitTimes;
    /** Whether the table ever had a shorter retention in the commits read, so that tombstones may be gone. */
    private boolean mayLackTombstones;
    /** The oldest commit whose files have been kept. */
    private long oldestKept = Long.MAX_VALUE;

    /** Lists the log, which must happen before the latest version is read. */
    RetainedVersions(TableLog log, Duration retention, long cutoff, Workers workers) {
        this.log = log;
        this.retention = retention;
        this.cutoff = cutoff;
        this.workers = workers;
        this.commitTimes = log.commitFileTimes();
    }

    /**
     * Keeps what they need and what is not the table's. Returns how many files are kept only because the log is too
     * short to tell.
     */
    long protect(TableState latest, List<RemovedFile> tombstones, Candidates candidates) throws IOException {
        if (!commitTimes.isEmpty() && commitTimes.lastKey() > latest.version()) {
            throw new DamagedTableException("The log of " + log.storage().location() + " is damaged: it has version "
                    + commitTimes.lastKey() + " but not version " + (latest.version() + 1) + ".");
        }
        List<DataFile> live = latest.files();
        live.forEach(candidates::keep);
        candidates.keepLinkTargets(live);
        for (RemovedFile file : tombstones) {
            if (Objects.requireNonNullElse(file.deletionTimestamp(), Long.MIN_VALUE) > cutoff) {
                candidates.keep(file);
            } else if (candidates.hasOthers()) {
                candidates.recognize(file);
            }
        }
        long missing = protectCommits(latest.version(), candidates);
        recognizeInOlderCommits(candidates);
        candidates.keepOthers();
        if (missing < 0 || tombstonesReachCutoff(missing + 1)) {
            return 0;
        }
        return candidates.keepAllBut(tombstones.stream()
                .filter(file -> file.deletionTimestamp() != null)
                .toList());
    }

    /** Reads back to the cutoff. Returns -1, or the version at which the log ended before that. */
    private long protectCommits(long latest, Candidates candidates) {
        long firstWrittenInside = commitTimes.entrySet().stream()
                .filter(commit -> commit.getValue() > cutoff)
                .mapToLong(Map.Entry::getKey)
                .findFirst()
                .orElse(commitTimes.isEmpty() ? 0 : commitTimes.lastKey() + 1);
        Deque<Workers.Task<@Nullable LogEntry>> reads = new ArrayDeque<>();
        long unread = latest;
        for (long version = latest; version >= 0 && (!candidates.isEmpty() || candidates.hasOthers()); version--) {
            workers.checkCancelled();
            while (unread >= 0 && reads.size() < (unread >= firstWrittenInside ? COMMITS_AT_ONCE : 1)) {
                reads.add(startReading(unread--));
            }
            LogEntry entry = reads.remove().join();
            if (entry == null) {
                return version;
            }
            // The store's clock and the writer's must both say that a commit is old.
            if (version < firstWrittenInside
                    && Objects.requireNonNullElse(entry.info().timestamp(), Long.MIN_VALUE) <= cutoff) {
                break;
            }
            entry.actions().forEach(candidates::keep);
            oldestKept = version;
            mayLackTombstones |= entry.actions(TableMetadata.class).stream().anyMatch(this::dropsTombstonesSooner);
        }
        return -1;
    }

    /** Once a checkpoint has dropped a file's tombstone, only an old commit shows that an odd name is the table's. */
    private void recognizeInOlderCommits(Candidates candidates) {
        Iterator<Long> versions =
                commitTimes.headMap(oldestKept, false).descendingKeySet().iterator();
        while (versions.hasNext() && candidates.hasOldOthers()) {
            workers.checkCancelled();
            List<Workers.Task<@Nullable LogEntry>> reads = new ArrayList<>();
            while (versions.hasNext() && reads.size() < COMMITS_AT_ONCE) {
                reads.add(startReading(versions.next()));
            }
            for (Workers.Task<@Nullable LogEntry> read : reads) {
                LogEntry entry = read.join();
                if (entry != null) {
                    entry.actions().forEach(candidates::recognize);
                }
            }
        }
    }

    private Workers.Task<@Nullable LogEntry> startReading(long version) {
        return workers.<@Nullable LogEntry>offload(() -> log.findEntry(version));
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
