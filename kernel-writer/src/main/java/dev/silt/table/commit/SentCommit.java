package dev.silt.table.commit;

import dev.silt.columnar.StorageException;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.write.FileFactory;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A commit that is sent as the version after {@code base}, tracked until it is known to have won or lost. It guards
 * against log clean-up, or a drop of the table, while the request is in flight.
 */
final class SentCommit {
    private static final long LONG_PAUSE_MILLIS = 2000;
    private static final String LOG_CHANGED = "the log was cleaned up or replaced while the commit was on its way";

    private final Transaction transaction;
    private final TableLog log;
    private final Commit commit;
    private final @Nullable TableState base;
    private final LogEntry entry;
    private final String tableId;
    private final List<String> ownFiles;
    private final Proposal proposal;
    private @Nullable TableState committedState;
    /** False if log clean-up has already deleted the version, which then needs no checksum or checkpoint. */
    private boolean stillInLog;

    private @Nullable Boolean settled;

    /** {@code base} is null for version 0. */
    SentCommit(
            Transaction transaction, Commit commit, @Nullable TableState base, LogEntry entry, List<String> ownFiles) {
        this.transaction = transaction;
        this.log = transaction.log();
        this.commit = commit;
        this.base = base;
        this.entry = entry;
        this.tableId = commit.wantedMetadata().id();
        this.ownFiles = ownFiles;
        this.proposal = new Proposal(log.storage(), tableId, base, entry);
    }

    /** Returns whether the commit won. After an exception other than {@link UnknownOutcomeException} it has not. */
    boolean send() {
        long confirmedAt = log.clock().millis();
        // The next version may be free only because it was cleaned up, or because the table was dropped.
        return (base == null || base.canBeFollowed(confirmedAt)) && propose(confirmedAt);
    }

    /** Reports a commit that has won, and runs {@link AfterCommit}. */
    CommitResult finish(@Nullable BackgroundUpkeep upkeep) {
        CommitResult result = transaction.result(Objects.requireNonNull(committedState), CommitResult.Status.COMMITTED);
        transaction.reporter().committed(commit, result);
        AfterCommit.run(log, entry, result, stillInLog, upkeep);
        return result;
    }

    /** As {@link UnknownOutcomeException#settle}. */
    synchronized boolean settle() {
        if (settled == null) {
            try {
                settled = resolveOutcome();
            } catch (UnknownOutcomeException e) {
                throw e;
            } catch (IOException | RuntimeException e) {
                throw unknown("it could not be looked up (" + e + ")", e);
            }
            if (settled) {
                finish(null);
            } else {
                FileFactory.discard(log.storage(), ownFiles);
            }
        }
        return settled;
    }

    private boolean propose(long confirmedAt) {
        FileInfo file;
        try {
            file = proposal.send();
        } catch (IOException e) {
            throw unknown(String.valueOf(e.getMessage()), e.getCause());
        } catch (StorageException refusal) {
            proposal.discard();
            throw refusal;
        }
        try {
            if (file == null) {
                if (proposal.wasUnclear() && tookLong(confirmedAt) && hasLostItsBase()) {
                    throw unknown(LOG_CHANGED, null);
                }
                proposal.discard();
                return false;
            }
            acceptWin(
                    file,
                    proposal.wasUnclear()
                            || tookLong(confirmedAt)
                            || (base != null
                                    && base.isWorthConfirmingTwice(log.clock().millis())));
            return true;
        } catch (UnknownOutcomeException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            // Any other exception would tell the caller that it may delete the commit's files.
            throw unknown("it could not be confirmed (" + e + ")", e);
        }
    }

    private boolean resolveOutcome() throws IOException {
        if (log.storage().status(entry.path()) != null) {
            FileInfo file = proposal.findOwn(log.storage());
            if (file != null) {
                acceptWin(file, true);
                return true;
            }
            if (!hasLostItsBase()) {
                proposal.discard();
                return false;
            }
        } else {
            // The first request may still arrive, so a free version proves nothing. Send the commit again to settle it.
            long confirmedAt = log.clock().millis();
            if (base == null ? log.findLatest() == null : base.canBeFollowed(confirmedAt)) {
                new VacuumRaceCheck(log, commit).runIfDue(base);
                return propose(confirmedAt);
            }
        }
        committedState = requireProof();
        return true;
    }

    /**
     * Records a successful put. With {@code inDoubt}, it first checks that the base is still in the log: if clean-up
     * had removed it, the put only recreated a deleted version, which no reader would see.
     */
    private void acceptWin(FileInfo file, boolean inDoubt) {
        stillInLog = true;
        if (inDoubt && (base == null || !base.isInLog())) {
            log.withdrawIfDetached(file);
            requireProof();
            stillInLog = log.findEntry(entry.version()) != null;
        }
        committedState = log.committed(base, entry, file);
    }

    /**
     * Whether the base has left the log. If so, another writer's file at this version does not prove that this commit
     * lost: it may have won and been cleaned up before that file was written.
     */
    private boolean hasLostItsBase() {
        return base != null && !base.isInLog();
    }

    private boolean tookLong(long since) {
        return log.clock().millis() - since >= LONG_PAUSE_MILLIS;
    }

    /**
     * Returns the latest version if it proves that the commit took effect, and otherwise throws
     * {@link UnknownOutcomeException}.
     */
    private TableState requireProof() {
        TableState latest = log.findLatest();
        if (latest == null || !latest.metadata().id().equals(tableId) || !(base == null || showsTheCommit(latest))) {
            throw unknown(LOG_CHANGED, null);
        }
        return latest;
    }

    /** Whether a version is the commit's own, or names a file that was new in it. */
    private boolean showsTheCommit(TableState latest) {
        LogEntry found = log.findEntry(entry.version());
        if (found != null
                && Objects.equals(found.info().text("txnId"), entry.info().text("txnId"))
                && latest.version() == entry.version()) {
            return true;
        }
        if ("RESTORE".equals(commit.operation)) {
            return false;
        }
        Set<FileKey> added = commit.adds.stream().map(DataFile::key).collect(Collectors.toSet());
        AtomicBoolean named = new AtomicBoolean();
        latest.replay(() -> named.set(false), action -> {
            if ((action instanceof DataFile file && added.contains(file.key()))
                    || (action instanceof RemovedFile tombstone && added.contains(tombstone.key()))) {
                named.set(true);
            }
        });
        return named.get();
    }

    private UnknownOutcomeException unknown(String reason, @Nullable Throwable cause) {
        return new UnknownOutcomeException(log.storage().location(), entry.version(), reason, cause, this);
    }
}
