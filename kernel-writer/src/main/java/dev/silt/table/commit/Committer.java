package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.SiltException;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.FileInfo;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commit loop: check the commit against the newest version, put the next one, and go round again on losing it. */
@Internal
public final class Committer {
    private static final long LONG_PAUSE_MILLIS = 2000;
    private static final int MOST_BACKOFF_MILLIS = 16;
    private static final int MOST_ROUNDS_WITHOUT_PROGRESS = 20;

    private final TableLog log;
    private final ConflictCheck conflicts;
    private final EntryBuilder entries;
    private final StagingCheck staging;
    private @Nullable TableState state;
    private boolean refreshed;
    private @Nullable LogEntry written;

    private Committer(TableLog log, Commit commit) {
        this.log = log;
        this.conflicts = new ConflictCheck(log, commit);
        this.entries = new EntryBuilder(commit, log.storage().location());
        this.staging = new StagingCheck(log, commit);
        this.state = commit.base;
    }

    /**
     * Commits, however many other writers there are. It never deletes a data file.
     *
     * @throws ConflictException if another writer changed what the commit relies on
     * @throws UnknownOutcomeException if the commit may have taken effect; after any other exception it has not
     */
    public static CommitResult commit(TableLog log, Commit commit) {
        Committer committer = new Committer(log, commit);
        CommitResult result = committer.loop();
        if (committer.written != null) {
            AfterCommit.run(log, committer.written, result.state(), commit.upkeep);
        }
        return result;
    }

    private CommitResult loop() {
        int stalls = 0;
        for (int losses = 0; ; losses++) {
            backOff(losses);
            long before = version();
            conflicts.readAhead(log.recent());
            log.commitLock().lock();
            try {
                TableState recent = log.recent();
                if (state == null || losses > 0) {
                    refresh();
                } else if (recent != null && recent.version() > state.version()) {
                    state = recent;
                }
                CommitResult result = attempt();
                if (result != null) {
                    return result;
                }
            } finally {
                log.commitLock().unlock();
            }
            // Each lost race is another writer's commit, so there is no limit while the table moves.
            stalls = version() == before ? stalls + 1 : 0;
            if (stalls == MOST_ROUNDS_WITHOUT_PROGRESS) {
                throw new SiltException(
                        "Could not commit to " + log.storage().location() + ": the store's answers about version "
                                + (before + 1) + " contradict each other. Nothing was committed.");
            }
        }
    }

    /** Returns null if the table has moved on. */
    private @Nullable CommitResult attempt() {
        TableState base = state;
        LogEntry entry;
        try {
            if (base != null && conflicts.isReplay(base)) {
                return refreshed ? new CommitResult(base, true) : null;
            }
            entry = entries.build(base, conflicts.check(base), log.clock().millis());
        } catch (SiltException refusal) {
            // Only the newest version has the last word.
            if (refreshed) {
                throw refusal;
            }
            return null;
        }
        staging.check(base);
        Publication publication = new Publication(log.storage(), entry);
        long confirmedAt = log.clock().millis();
        // The next version may be free only because it was cleaned up, or because the table was dropped.
        if (base != null && !base.canBeFollowed(confirmedAt)) {
            return null;
        }
        FileInfo file = publication.put();
        if (file == null) {
            return null;
        }
        try {
            boolean inDoubt = publication.wasUnclear() || mayHaveLostBase(base, confirmedAt);
            // A version that clean-up has overtaken needs no checksum or checkpoint.
            if (!inDoubt || confirmAgain(base, entry, file)) {
                written = entry;
            }
            return new CommitResult(log.committed(base, entry, file), false);
        } catch (UnknownOutcomeException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            // Any other exception would tell the caller that it may delete the commit's files.
            throw new UnknownOutcomeException(
                    log.storage().location(), entry.version(), "it could not be confirmed (" + e + ")", e);
        }
    }

    /** Whether the base may have left the log between its confirmation and the put. */
    private boolean mayHaveLostBase(@Nullable TableState base, long confirmedAt) {
        long now = log.clock().millis();
        return now - confirmedAt >= LONG_PAUSE_MILLIS || (base != null && base.isWorthConfirmingTwice(now));
    }

    /** Throws unless the commit took effect, and returns whether its file is still in the log. */
    private boolean confirmAgain(@Nullable TableState base, LogEntry entry, FileInfo file) {
        if (base != null && base.isInLog()) {
            return true;
        }
        log.withdrawIfDetached(file);
        TableMetadata metadata =
                base == null ? entry.actions(TableMetadata.class).get(0) : base.metadata();
        TableState latest = log.findLatest();
        if (latest != null && latest.metadata().id().equals(metadata.id()) && (base == null || shows(latest, entry))) {
            return log.findEntry(entry.version()) != null;
        }
        throw new UnknownOutcomeException(
                log.storage().location(),
                entry.version(),
                "the log was cleaned up or replaced while the commit was on its way",
                null);
    }

    /** Whether a version proves that the entry took effect: it follows from the entry, or names a file that was new in it. */
    private boolean shows(TableState latest, LogEntry entry) {
        LogEntry found = log.findEntry(entry.version());
        if (found != null
                && Objects.equals(found.info().text("txnId"), entry.info().text("txnId"))
                && latest.version() == entry.version()) {
            return true;
        }
        Set<FileKey> added =
                entry.actions(DataFile.class).stream().map(DataFile::key).collect(Collectors.toSet());
        return !"RESTORE".equals(entry.info().operation())
                && (latest.files().stream().map(DataFile::key).anyMatch(added::contains)
                        || latest.tombstones().stream().map(RemovedFile::key).anyMatch(added::contains));
    }

    private void refresh() {
        state = log.findLatest();
        refreshed = true;
    }

    private long version() {
        return state == null ? -1 : state.version();
    }

    // The wait is short and capped, so that a writer that keeps losing is not left ever further behind.
    private static void backOff(int losses) {
        if (losses > 2) {
            LockSupport.parkNanos(
                    ThreadLocalRandom.current().nextLong(Math.min(losses, MOST_BACKOFF_MILLIS) * 1_000_000L));
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The commit was cancelled. Nothing was committed.");
        }
    }
}
