package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.model.Action;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Fault;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.model.VoidColumns;
import dev.silt.table.storage.FileInfo;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of verify that checks the log. It checks each file with {@link LogWalk}, and then compares three ways of
 * computing the latest version: applying the commits one by one, Silt's replay and Kernel's. It changes nothing, and
 * uses nothing that a table's handle has cached.
 */
public final class LogAudit {
    /** The folder of a table under which repairs keep the log files that they replace. */
    public static final String FOLDER_ASIDE = "_silt_replaced";

    private final TableLog log;
    private final LogFolder folder;
    private final Resources resources;
    private final List<LogFinding> findings = new ArrayList<>();
    private final byte @Nullable [] hint;
    private final List<FileInfo> listing;
    private final LogWalk.Outcome walk;
    private @Nullable TableState latest;

    private LogAudit(TableLog handle, Resources resources) {
        this.log = new TableLog(handle.storage(), handle.clock(), handle.resources());
        this.folder = log.folder();
        this.resources = resources;
        // Read _last_checkpoint before listing, so that the listing includes the checkpoint that it names.
        this.hint = readHint(folder);
        this.listing = folder.listAfter("");
        this.walk = LogWalk.run(log, listing, resources.workers());
    }

    /**
     * Audits the log that a handle is for.
     *
     * @throws TableNotFoundException if there is no table
     * @throws UnsupportedFeatureException if Silt cannot read the table
     */
    public static LogAudit run(TableLog handle, Resources resources) {
        LogAudit audit = new LogAudit(handle, resources);
        audit.findings.addAll(audit.walk.findings());
        DamagedTableException refusal = audit.readLatest();
        audit.checkOldestCommit();
        audit.checkHint();
        if (refusal != null && audit.faults().stream().allMatch(Fault::repairable)) {
            audit.findings.add(LogFinding.unrepairable(
                    Fault.Kind.COMMIT,
                    LogFolder.PATH,
                    "The latest version cannot be read.",
                    String.valueOf(refusal.getMessage())));
        }
        return audit;
    }

    /** All faults of the log. */
    public List<Fault> faults() {
        return findings.stream().map(LogFinding::fault).toList();
    }

    /** The newest version in the log, readable or not. */
    public long version() {
        return latest == null ? walk.version() : latest.version();
    }

    /** The latest version as a replay gives it, with no help from a checksum, or null if it cannot be read. */
    public @Nullable TableState latest() {
        return latest;
    }

    /** Whether every way of computing the latest version succeeded and agreed, so that a commit may be built on it. */
    public boolean isLatestSound() {
        return latest != null
                && walk.files() != null
                && faults().stream().noneMatch(fault -> fault.kind() == Fault.Kind.REPLAY);
    }

    /** The log as the audit sees it, without the checkpoints that are unsound. */
    public TableLog log() {
        return log;
    }

    /** Passes on the live files of the latest version, which must be readable, and keeps none. */
    public void forEachDataFile(Consumer<DataFile> files) {
        KernelLog kernel = new KernelLog(folder, log.resources(), log.unusableCheckpoints());
        try (Replay actions = kernel.replay(kernel.at(version()))) {
            for (Action action; (action = actions.next()) != null; ) {
                if (action instanceof DataFile file) {
                    files.accept(file);
                }
            }
        }
    }

    /** Passes on the change files that vacuum must keep, each with its version. The latest version must be readable. */
    public void forEachChangeFile(ObjLongConsumer<ChangeFile> files) {
        long cutoff = log.clock().millis()
                - Objects.requireNonNull(latest)
                        .metadata()
                        .properties()
                        .deletedFileRetention()
                        .toMillis();
        List<FileInfo> commits = walk.withChangeFiles().stream()
                .filter(commit -> commit.modificationTime() > cutoff)
                .toList();
        CommitStreams streams = new CommitStreams(folder, commits);
        for (FileInfo commit : commits) {
            // In a table that was copied, only the commit itself says how old it is.
            AtomicBoolean expired = new AtomicBoolean();
            try {
                streams.read(commit, action -> {
                    if (action instanceof CommitInfo info && info.timestamp() != null) {
                        expired.set(info.timestamp() <= cutoff);
                    } else if (action instanceof ChangeFile file && !expired.get()) {
                        files.accept(file, LogFolder.version(commit));
                    }
                });
            } catch (NoSuchFileException | IllegalArgumentException goneOrReportedAlready) {
                // LogWalk has already reported a damaged commit.
            }
        }
    }

    /**
     * Repairs the faults that can be repaired. Each file that it replaces is first copied to {@code folderAside} in the
     * table.
     */
    public void repair(String folderAside) {
        new LogRepair(log, folderAside).run(findings, resources.workers());
    }

    /** Returns why the latest version cannot be read, or null. */
    private @Nullable DamagedTableException readLatest() {
        try {
            long version = log.latest().version();
            latest = log.withKernel(kernel -> compareReadings(kernel, kernel.at(version)));
            return null;
        } catch (DamagedTableException e) {
            return e;
        }
    }

    private TableState compareReadings(KernelLog kernel, KernelLog.Segment segment) {
        AuditedState replayed = new AuditedState(false);
        try (Replay actions = kernel.replay(segment)) {
            for (Action action; (action = actions.next()) != null; ) {
                resources.workers().checkCancelled();
                replayed.include(action);
            }
        }
        List<FileInfo> commits = kernel.commits(segment, segment.version());
        TableState state = new TableState(
                log, segment.commit(), replayed.summary(log.storage().location()), CommitFingerprints.of(commits));
        FileDigest committed = walk.version() == state.version() ? walk.files() : null;
        reportDifference(
                state,
                "Silt",
                "the commits one by one",
                committed == null ? null : committed.differenceOf(replayed.digest()));
        if (VoidColumns.areIn(state.schema())) {
            // Kernel cannot read a table with VOID columns, so there is nothing to compare with.
            return state;
        }
        String kernels;
        try {
            long commitBytes = commits.stream().mapToLong(FileInfo::size).sum();
            kernels = kernel.hiding(log.unusableCheckpoints())
                    .call(() -> Optional.ofNullable(
                            KernelCrossCheck.differenceFrom(state, replayed.digest(), log, commitBytes, resources)))
                    .orElse(null);
        } catch (DamagedTableException e) {
            kernels = "an error (" + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ")";
        }
        reportDifference(state, "Delta Kernel", "Silt", kernels);
        return state;
    }

    private void reportDifference(TableState state, String reader, String other, @Nullable String difference) {
        if (difference != null) {
            findings.add(
                    LogFinding.unrepairable(
                            Fault.Kind.REPLAY,
                            LogFolder.PATH,
                            reader + " reads version " + state.version() + " differently from " + other + ": it gets "
                                    + difference + ".",
                            "Engines may return different rows. Find the first version that they read differently, and restore the one before."));
        }
    }

    /**
     * Reports a lost commit just before the oldest one. Log clean-up may leave a version's checksum or checkpoint
     * behind, but only once that is past the retention, so a younger one shows that the commit was not cleaned up.
     */
    private void checkOldestCommit() {
        long before = listing.stream()
                        .filter(LogFolder::isCommit)
                        .mapToLong(LogFolder::version)
                        .min()
                        .orElse(0)
                - 1;
        long cutoff = latest == null
                ? Long.MIN_VALUE
                : log.clock().millis()
                        - latest.metadata().properties().logRetention().toMillis();
        listing.stream()
                .filter(file -> before >= 0
                        && LogFolder.version(file) == before
                        && !LogFolder.isCompaction(file)
                        && file.modificationTime() > cutoff)
                .findFirst()
                .ifPresent(left -> findings.add(LogFinding.unrepairable(
                        Fault.Kind.COMMIT,
                        LogFolder.commit(before),
                        "The commit is missing, though " + left.name() + " is there.",
                        LogFinding.FROM_BACKUP
                                + (latest == null
                                        ? ""
                                        : " If no one needs its version any more, delete " + left.name()
                                                + " instead."))));
    }

    private void checkHint() {
        FileInfo file = listing.stream()
                .filter(each -> each.path().equals(LogFolder.LAST_CHECKPOINT))
                .findFirst()
                .orElse(null);
        if (hint == null || file == null) {
            return;
        }
        LastCheckpoint last = LastCheckpoint.parse(hint);
        if (last == null) {
            reportHint(Fault.Kind.LAST_CHECKPOINT, file, file.path(), "The file is empty or is not valid JSON.");
        } else if (last.version() > walk.version()) {
            findings.add(LogFinding.unrepairable(
                    Fault.Kind.LAST_CHECKPOINT,
                    file.path(),
                    "It names version " + last.version() + ", which is past the end of the log.",
                    "Put the later commits back from a backup. To go on without them, delete this file."));
        } else if (KernelLog.completeCheckpoint(listing, last.version()) != last.version()
                && findings.stream()
                        .noneMatch(finding -> finding.fault().kind() == Fault.Kind.CHECKPOINT
                                && finding.version() == last.version())) {
            reportHint(
                    Fault.Kind.CHECKPOINT,
                    file,
                    LogFolder.checkpoint(last.version()),
                    "The checkpoint that _last_checkpoint names is missing, or lacks a part.");
        }
    }

    private void reportHint(Fault.Kind kind, FileInfo file, String path, String problem) {
        findings.add(
                isLatestSound()
                        ? new LogFinding(
                                new Fault(
                                        kind,
                                        path,
                                        problem,
                                        "Repair writes a checkpoint of the latest version, and _last_checkpoint anew.",
                                        true),
                                version(),
                                List.of(file),
                                null)
                        : LogFinding.unrepairable(kind, path, problem, LogFinding.FROM_BACKUP));
    }

    private static byte @Nullable [] readHint(LogFolder folder) {
        try {
            return folder.status(LogFolder.LAST_CHECKPOINT) == null
                    ? null
                    : folder.storage().read(LogFolder.LAST_CHECKPOINT);
        } catch (IOException e) {
            throw folder.unreadable(LogFolder.LAST_CHECKPOINT, e);
        }
    }
}
