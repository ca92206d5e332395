package dev.silt.table.commit;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.table.log.CommitLock;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.Entropy;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The retry loop for one plan: check it for conflicts with the latest version, propose it as the next version, and
 * repeat if another writer takes that first.
 */
final class CommitAttempts {
    private static final int MOST_BACKOFF_MILLIS = 16;
    private static final int MOST_ROUNDS_WITHOUT_PROGRESS = 20;
    private static final long SHORTEST_RESERVATION_NANOS = 50_000_000;
    private static final long LONGEST_RESERVATION_NANOS = 2_000_000_000;

    private final Transaction transaction;
    private final TableLog log;
    private final Commit commit;
    private final List<String> ownFiles;
    private final ConcurrentCommits winners;
    private final EntryBuilder entries;
    private final VacuumRaceCheck staging;
    private @Nullable TableState latest;
    /** Whether {@link #latest} was ever loaded from the store, and not just taken from the cache. */
    private boolean reloaded;
    /** How long the last check of data files took, or 0 before the first. */
    private long fileCheckNanos;

    private @Nullable SentCommit sent;

    /** How an attempt ends if it does not throw. */
    private enum Ending {
        WON,
        /** The table has the commit's application versions already. */
        REPEATED,
        /** Another writer took the version, or the cached snapshot may be stale. Reload and try again. */
        LOST,
        /** Data files must first be read or checked for existence, outside the commit lock. */
        NEEDS_FILES
    }

    /** {@code ownFiles} are deleted if the outcome is unknown at first and {@code settle()} later finds it failed. */
    CommitAttempts(Transaction transaction, Commit commit, List<String> ownFiles) {
        this.transaction = transaction;
        this.log = transaction.log();
        this.commit = commit;
        this.ownFiles = ownFiles;
        this.winners = new ConcurrentCommits(log, commit);
        this.entries = new EntryBuilder(commit, log.storage());
        this.staging = new VacuumRaceCheck(log, commit);
        this.latest = commit.base;
    }

    CommitResult run() {
        int losses = 0;
        int stalls = 0;
        for (boolean reload = latest == null; ; ) {
            transaction.checkCancelled();
            long before = version();
            readAhead();
            Ending ending = attemptUnderLock(reload);
            reload = ending == Ending.LOST;
            switch (ending) {
                case WON -> {
                    return Objects.requireNonNull(sent).finish(commit.upkeep);
                }
                case REPEATED -> {
                    return transaction.result(Objects.requireNonNull(latest), CommitResult.Status.SKIPPED);
                }
                case NEEDS_FILES -> checkFiles();
                case LOST -> {
                    // A lost race means that another writer made progress, so only rounds that find no new version are
                    // limited.
                    stalls = version() == before ? stalls + 1 : 0;
                    requireProgress(stalls);
                    backOff(++losses);
                }
            }
        }
    }

    /** Reads the concurrent commits before taking the lock, so that other threads do not wait for those reads. */
    private void readAhead() {
        TableState recent = log.recent();
        if (commit.base != null
                && recent != null
                && !commit.isBlindAppend()
                && recent.metadata().id().equals(commit.base.metadata().id())) {
            winners.readUpTo(recent);
        }
    }

    private Ending attemptUnderLock(boolean reload) {
        CommitLock lock = log.commitLock();
        lock.lock(transaction::checkCancelled);
        try {
            transaction.countAttempt();
            TableState recent = log.recent();
            if (reload) {
                latest = log.findLatest();
                reloaded = true;
            } else if (recent != null && recent.version() > version()) {
                latest = recent;
            }
            Ending ending = attempt();
            if (ending == Ending.NEEDS_FILES && fileCheckNanos > 0) {
                // More files were added while the last ones were being read. Reserve the lock, so that other threads'
                // appends cannot starve this commit.
                lock.reserve(Math.min(LONGEST_RESERVATION_NANOS, SHORTEST_RESERVATION_NANOS + 2 * fileCheckNanos));
            }
            return ending;
        } finally {
            lock.unlock();
        }
    }

    private Ending attempt() {
        LogEntry entry;
        try {
            if (isRepeat()) {
                return reloaded ? Ending.REPEATED : Ending.LOST;
            }
            TableMetadata metadata = checkConflicts();
            entry = entries.build(latest, metadata, log.clock().millis());
        } catch (SiltException refusal) {
            // The cached snapshot may be stale, so reload it before failing.
            if (reloaded) {
                throw refusal;
            }
            return Ending.LOST;
        }
        if (winners.needsProbe() || staging.isDue(latest)) {
            return Ending.NEEDS_FILES;
        }
        sent = new SentCommit(transaction, commit, latest, entry, ownFiles);
        return sent.send() ? Ending.WON : Ending.LOST;
    }

    /** Whether the latest version has reached all of this commit's application versions, so that it must be skipped. */
    private boolean isRepeat() {
        TableState state = latest;
        return state != null
                && !commit.applications.isEmpty()
                && commit.applications.entrySet().stream()
                        .allMatch(application -> !application.getValue().compares()
                                && state.hasReached(
                                        application.getKey(),
                                        application.getValue().version()));
    }

    /** Throws on a conflict, and otherwise returns the metadata that the commit must still write, if any. */
    private @Nullable TableMetadata checkConflicts() {
        String location = log.storage().location();
        if (commit.base == null) {
            if (latest != null) {
                throw new ConflictException(
                        ConflictException.Kind.TABLE_CREATED, location, "it created the table", latest);
            }
            return commit.metadata;
        }
        if (latest == null) {
            throw ConflictException.ofReplacement(location);
        }
        ConflictRules rules = new ConflictRules(commit, commit.base, latest, winners, location);
        rules.check();
        transaction.requireReadsUnchanged(latest);
        return rules.metadataToWrite();
    }

    private void checkFiles() {
        long started = System.nanoTime();
        winners.probe();
        staging.runIfDue(latest);
        fileCheckNanos = Math.max(1, System.nanoTime() - started);
    }

    private void requireProgress(int stalls) {
        if (stalls == MOST_ROUNDS_WITHOUT_PROGRESS) {
            throw new StorageException(
                    "Could not commit to " + log.storage().location() + ": the store's answers about version "
                            + (version() + 1) + " contradict each other. Nothing was committed.",
                    null,
                    true);
        }
    }

    private long version() {
        return latest == null ? -1 : latest.version();
    }

    // The wait is short and capped, so that a writer that keeps losing is not left ever further behind.
    private static void backOff(int losses) {
        if (losses > 2) {
            LockSupport.parkNanos(Entropy.RANDOM.nextLong(Math.min(losses, MOST_BACKOFF_MILLIS) * 1_000_000L));
        }
    }
}
