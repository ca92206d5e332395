package dev.silt.compaction.vacuum;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.MissingFiles;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One run of vacuum. It lists the folder, excludes the files that the log needs, and deletes the rest in batches,
 * checking for new commits before each batch.
 */
final class VacuumOperation {
    // The most keys that S3 deletes in one request.
    private static final int FILES_PER_BATCH = 1000;
    private static final Duration FOREVER = Duration.ofDays(365_000);

    private final TableLog log;
    private final Storage storage;
    private final Duration retention;
    private final boolean force;
    private final Resources resources;
    private final Workers workers;
    private final Control control;
    private final long cutoff;

    /** The files that have been deleted, or in a dry run would be. */
    private final SortedPaths deleted = new SortedPaths();

    private long deletedBytes;
    private TableState state;

    VacuumOperation(TableLog log, @Nullable Duration requested, boolean force, Resources resources, Control control) {
        this.control = control;
        this.log = log;
        this.storage = log.storage();
        try {
            this.state = log.latest();
        } catch (SiltException e) {
            throw Errors.endWith(e, "Nothing was deleted.");
        }
        this.retention = requested != null ? requested : ownRetention(state.metadata());
        this.force = force;
        this.resources = resources;
        this.workers = resources.workers();
        this.cutoff = startOf(retention);
    }

    VacuumResult run(boolean dryRun) {
        try {
            return vacuum(dryRun);
        } catch (IOException e) {
            throw StorageException.of("vacuum " + storage.location(), e);
        } catch (UncheckedIOException e) {
            throw StorageException.of("vacuum " + storage.location(), Objects.requireNonNull(e.getCause()));
        } catch (SiltException e) {
            throw deleted.isEmpty() ? Errors.endWith(e, "Nothing was deleted.") : e;
        }
    }

    static Duration ownRetention(TableMetadata metadata) {
        return metadata.properties().deletedFileRetention();
    }

    private VacuumResult vacuum(boolean dryRun) throws IOException {
        checkAllowed(state);
        // The folder is listed before the log is read, so that any commit of a listed file up to then is seen.
        try (VacuumCandidates candidates = new VacuumCandidates(storage, cutoff, resources)) {
            return vacuum(candidates, dryRun);
        }
    }

    private VacuumResult vacuum(VacuumCandidates candidates, boolean dryRun) throws IOException {
        workers.checkCancelled();
        RetainedVersions retained = new RetainedVersions(log, retention, cutoff, workers);
        state = checkAllowed(log.latest());
        Set<String> earlierColumns = retained.protectLatest(state, candidates);
        VacuumScope scope = new VacuumScope(state.metadata(), earlierColumns, candidates.nestedTables());
        TableFileNames names = new TableFileNames(state.metadata());
        candidates.classify(scope, names);
        long inDoubt = retained.protectEarlier(state.version(), candidates);
        if (inDoubt > 0) {
            LoggerFactory.getLogger(Vacuum.class)
                    .warn(
                            "Vacuum keeps {} files in {}: the log is too short to show that they are unneeded.",
                            inDoubt,
                            storage.location());
        }
        // Deleted keys are kept for at least the table's own retention, even if a shorter one is forced, since the
        // latest version still relies on them.
        candidates.addExpiredDeletedKeys(Math.min(cutoff, startOf(ownRetention(state.metadata()))));
        if (dryRun) {
            while (candidates.hasRemaining()) {
                takeBatch(candidates);
            }
        } else {
            delete(candidates);
            storage.removeEmptyFolders(folder -> folder.modificationTime() <= cutoff
                    && scope.includes(folder.path() + "/")
                    && names.isFolder(folder.path()));
        }
        return new VacuumResult(new VacuumResult.Counts(
                state.version(), retention, dryRun, deleted, deletedBytes, inDoubt, candidates.others()));
    }

    private void delete(VacuumCandidates candidates) throws IOException {
        long planned = candidates.remainingBytes();
        while (candidates.hasRemaining()) {
            workers.checkCancelled();
            catchUp(candidates);
            storage.delete(takeBatch(candidates));
            control.reportBytes("delete files", deletedBytes, planned);
        }
        catchUp(candidates);
        candidates.compare();
    }

    private List<String> takeBatch(VacuumCandidates candidates) {
        VacuumCandidates.DeleteBatch batch = candidates.take(FILES_PER_BATCH);
        batch.paths().forEach(deleted::append);
        deletedBytes += batch.bytes();
        return batch.paths();
    }

    /**
     * Keeps the files of the commits that were made since the log was last read, such as those that a restore has
     * brought back.
     */
    private void catchUp(VacuumCandidates candidates) {
        TableState latest = checkAllowed(log.latest());
        // More commits may arrive while these are read. Repeat only while the backlog shrinks, so that a busy writer
        // cannot hold up the vacuum.
        for (long behind = Long.MAX_VALUE; latest.version() > state.version(); latest = checkAllowed(log.latest())) {
            long count = latest.version() - state.version();
            for (long version = state.version() + 1; version <= latest.version(); version++) {
                LogEntry entry = log.changes(version, version).get(0);
                entry.actions().forEach(candidates::keep);
                checkNotDeleted(entry);
            }
            state = latest;
            if (count >= behind) {
                return;
            }
            behind = count;
        }
    }

    private void checkNotDeleted(LogEntry entry) {
        List<String> lost = MissingFiles.pathsOf(entry.actions(DataFile.class)).stream()
                .filter(path -> deleted.search(path) >= 0)
                .toList();
        if (!lost.isEmpty()) {
            throw new DamagedTableException("Version " + entry.version() + " of " + storage.location()
                    + " was committed while vacuum deleted files from before the retention that it names: "
                    + MissingFiles.describe(lost) + ". Restore version " + (entry.version() - 1) + ".");
        }
    }

    private TableState checkAllowed(TableState latest) {
        if (!latest.metadata().id().equals(state.metadata().id()) || latest.version() < state.version()) {
            throw ConflictException.ofReplacement(storage.location());
        }
        latest.checkVacuumable();
        Duration own = ownRetention(latest.metadata());
        if (!force && retention.compareTo(own) < 0) {
            throw new InvalidCallException("A retention of " + hours(retention) + " is under the " + hours(own) + " of "
                    + storage.location() + ", so it could delete files that a reader or writer is using. If none is at"
                    + " work, use force(); or lower delta.deletedFileRetentionDuration.");
        }
        return latest;
    }

    private long startOf(Duration period) {
        return log.clock().millis() - Collections.min(List.of(period, FOREVER)).toMillis();
    }

    private static String hours(Duration time) {
        return BigDecimal.valueOf(time.toSeconds())
                        .divide(BigDecimal.valueOf(3600), 4, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString()
                + " h";
    }
}
