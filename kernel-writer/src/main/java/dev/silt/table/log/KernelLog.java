package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.storage.FileInfo;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.internal.DeltaHistoryManager;
import io.delta.kernel.internal.checkpoints.CheckpointInstance;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.snapshot.SnapshotManager;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.utils.FileStatus;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls Kernel to find and replay log segments, and translates Kernel's exceptions to Silt's. An instance serves one
 * task on one thread.
 */
final class KernelLog {
    private static final Path TABLE = new Path(LogEngine.ROOT);
    private static final Path LOG = new Path(TABLE, LogFolder.PATH);

    private final LogFolder folder;
    private final Supplier<Resources> resources;
    private final UnusableCheckpoints unusable;
    private final LogEngine engine;
    private boolean foundUnusableCheckpoint;

    /** The checkpoint and the commits that make up a version. */
    record Segment(LogSegment files, FileInfo commit) {
        long version() {
            return files.getVersion();
        }

        /** The version of its checkpoint, or -1. */
        long checkpoint() {
            return files.getCheckpointVersionOpt().orElse(-1L);
        }

        boolean hasLargeCheckpoint() {
            long bytes = 0;
            for (FileStatus part : files.getCheckpoints()) {
                bytes += part.getSize();
            }
            return bytes >= StoredCommit.LARGE_BYTES;
        }

        boolean endsInCheckpoint() {
            return files.getDeltas().isEmpty();
        }
    }

    KernelLog(LogFolder folder, Supplier<Resources> resources, UnusableCheckpoints unusable) {
        this.folder = folder;
        this.resources = resources;
        this.unusable = unusable;
        this.engine = new LogEngine(folder, resources, unusable);
    }

    Segment latest() {
        try {
            return call(() -> segment(Optional.empty()));
        } catch (DamagedTableException e) {
            // Kernel's message names neither the missing file nor the remedy, so look for the gap.
            LogGap gap = LogGap.find(folder, unusable, Long.MAX_VALUE);
            throw gap == null ? e : gap.error(e.getCause());
        }
    }

    Segment at(long version) {
        // Kernel would search back from a version that is far too high, a thousand at a time.
        if (folder.status(LogFolder.commit(version)) == null) {
            requireInLog(version, null);
        }
        try {
            return call(() -> segment(Optional.of(version)));
        } catch (DamagedTableException | TableNotFoundException e) {
            requireInLog(version, e.getCause());
            throw e;
        }
    }

    /** The newest version that was committed at or before a time, or else the earliest that can be read. */
    DeltaHistoryManager.Commit versionAt(long millis) {
        return call(() -> {
            SnapshotBuilder builder = TableManager.loadSnapshot(LogEngine.ROOT);
            if (CommitStores.isCatalog(folder.storage())) {
                builder =
                        builder.withMaxCatalogVersion(segment(Optional.empty()).version());
            }
            Snapshot latest = builder.build(engine);
            return DeltaHistoryManager.getActiveCommitAtTimestamp(
                    engine, latest, LOG, millis, true, true, true, List.of());
        });
    }

    /** The commits from the newest that has a checksum to the end of a segment, or none if there is no such run. */
    List<FileInfo> commitsFromChecksum(Segment segment) {
        FileStatus checksum = segment.files().getLastSeenChecksum().orElse(null);
        if (checksum == null) {
            return List.of();
        }
        List<FileInfo> commits = new ArrayList<>();
        for (long version = FileNames.checksumVersion(new Path(checksum.getPath()));
                version <= segment.version();
                version++) {
            FileInfo commit = engine.findListed(LogFolder.commit(version));
            if (commit == null) {
                return List.of();
            }
            commits.add(commit);
        }
        return commits;
    }

    /** Replays a whole segment, and returns its protocol, metadata and totals. */
    Summary summarize(Segment segment) {
        try (Replay actions = replay(segment)) {
            return Summary.of(actions::next, folder.storage().location());
        }
    }

    /** Like {@link #summarize}, but does not read the checkpoint's adds and tombstones, and so gives no totals. */
    Summary summarizeWithoutFiles(Segment segment) {
        try (Replay actions = replay(segment, ReplayScope.noFiles())) {
            return Summary.of(actions::next, folder.storage().location()).withTotals(null);
        }
    }

    /** The commits of a segment that follow its checkpoint, up to a version. */
    List<FileInfo> commits(Segment segment, long last) {
        List<FileInfo> commits = new ArrayList<>();
        for (FileStatus commit : segment.files().getDeltas()) {
            if (segment.checkpoint() + commits.size() < last) {
                commits.add(engine.listed(commit));
            }
        }
        return commits;
    }

    /**
     * Whether a segment's checkpoint is, by all that the listing shows, the one that {@code _last_checkpoint} was
     * written for. It is true if there is neither.
     *
     * @param copied whether the whole table was copied, which may change the times of all files
     */
    boolean checkpointMatchesHint(Segment segment, boolean copied) {
        LastCheckpoint hint = engine.hint();
        FileInfo hintFile = engine.findListed(LogFolder.LAST_CHECKPOINT);
        if (hint == null || hintFile == null || hint.version() != segment.checkpoint()) {
            return hint == null && segment.checkpoint() < 0;
        }
        long bytes = 0;
        boolean isOlder = true;
        for (FileStatus part : segment.files().getCheckpoints()) {
            bytes += part.getSize();
            isOlder &= part.getModificationTime() <= hintFile.modificationTime();
        }
        // The size that a hint gives for a checkpoint with a UUID in its name includes the sidecars.
        boolean hasSize = hint.bytes() != null
                && !FileNames.isV2CheckpointFile(
                        segment.files().getCheckpoints().get(0).getPath());
        return hasSize ? Objects.equals(hint.bytes(), bytes) && (copied || isOlder) : isOlder;
    }

    /** The first file of a segment's checkpoint, which it must have. */
    FileInfo checkpointFile(Segment segment) {
        return engine.listed(segment.files().getCheckpoints().get(0));
    }

    /** A view of the same log in which these checkpoints are hidden. */
    KernelLog hiding(UnusableCheckpoints hidden) {
        return new KernelLog(folder, resources, hidden);
    }

    /** The actions that make up a version. */
    Replay replay(Segment segment) {
        return replay(segment, ReplayScope.everything());
    }

    /** Like {@link #replay(Segment)}, but reads only the part of the checkpoint that the scope asks for. */
    Replay replay(Segment segment, ReplayScope scope) {
        return replay(segment.files().allFilesWithCompactionsReversed(), segment.checkpoint() >= 0, scope);
    }

    /** The actions in the parts of one checkpoint, or in one log compaction file, with the commit of their version. */
    Replay replay(List<FileInfo> parts, @Nullable FileInfo commit) {
        if (commit != null) {
            engine.show(commit);
        }
        return replay(
                parts.stream().map(engine::show).toList(),
                LogFolder.isCheckpoint(parts.get(0)),
                ReplayScope.everything());
    }

    /** Whether the checkpoint that was opened last says which commit it was made for, and so has been checked. */
    boolean checkpointIsStamped() {
        return engine.checkpointIsStamped();
    }

    /**
     * Whether the task failed on a damaged checkpoint. That is hidden from now on, so running the task again may
     * succeed.
     */
    boolean foundUnusableCheckpoint() {
        return foundUnusableCheckpoint;
    }

    /** The error for something wrong in the file that is being read. */
    RuntimeException damagedFile(IllegalArgumentException problem) {
        return noteUnusableCheckpoint(folder.unreadable(engine.openPath(), problem));
    }

    /** The newest version up to {@code most} for which the files hold all parts of a checkpoint, or -1. */
    static long completeCheckpoint(List<FileInfo> files, long most) {
        List<CheckpointInstance> checkpoints = files.stream()
                .filter(file -> file.size() > 0 && FileNames.isCheckpointFile(file.name()))
                .map(file -> new CheckpointInstance(LogEngine.ROOT + "/" + file.path()))
                .filter(checkpoint -> checkpoint.version <= most)
                .toList();
        return Checkpointer.getLatestCompleteCheckpointFromList(checkpoints, CheckpointInstance.MAX_VALUE)
                .map(checkpoint -> checkpoint.version)
                .orElse(-1L);
    }

    LogFolder folder() {
        return folder;
    }

    <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (io.delta.kernel.exceptions.TableNotFoundException e) {
            throw new TableNotFoundException(folder.storage().location());
        } catch (RuntimeException e) {
            throw noteUnusableCheckpoint(translate(e));
        }
    }

    private Segment segment(Optional<Long> version) {
        LogSegment files = new SnapshotManager(TABLE).getLogSegmentForVersion(engine, version);
        return new Segment(files, engine.listed(files.getDeltaFileAtEndVersion()));
    }

    private Replay replay(List<FileStatus> newestFirst, boolean hasCheckpoint, ReplayScope scope) {
        engine.expect(newestFirst, scope);
        return new Replay(
                this,
                new ActionsIterator(engine, newestFirst, ActionSchema.CHECKPOINT, Optional.empty()),
                hasCheckpoint,
                scope);
    }

    private void requireInLog(long version, @Nullable Throwable cause) {
        LogGap gap = LogGap.find(folder, unusable, version);
        if (gap != null && gap.isDamage()) {
            throw gap.error(cause);
        }
        long latest = latest().version();
        if (gap != null || version > latest) {
            long earliest = call(() -> DeltaHistoryManager.getEarliestRecreatableCommit(engine, LOG, Optional.empty()));
            throw new InvalidCallException(
                    "Version " + version + " of " + folder.storage().location()
                            + (gap == null
                                    ? " does not exist yet"
                                    : " is gone: log clean-up has removed " + LogFolder.commit(gap.missing()))
                            + ". Versions " + earliest + " to " + latest + " can be read.");
        }
    }

    /** Hides the checkpoint that is being read from now on, if a failure is its fault. Returns the error to throw. */
    private RuntimeException noteUnusableCheckpoint(RuntimeException failure) {
        FileInfo checkpoint = engine.openCheckpoint();
        if (checkpoint == null || !isFaultOfFile(failure, !checkpoint.path().equals(engine.openPath()))) {
            return failure;
        }
        String problem = String.valueOf(failure.getMessage());
        if (!problem.contains(checkpoint.name())) {
            problem = "The checkpoint " + folder.storage().location(checkpoint.path()) + " is damaged. " + problem;
        }
        unusable.add(checkpoint, problem);
        foundUnusableCheckpoint = true;
        return new DamagedTableException(problem, failure);
    }

    // A missing checkpoint was only cleaned up after the listing. A missing sidecar is damage, since clean-up keeps
    // those in use.
    private static boolean isFaultOfFile(RuntimeException failure, boolean inSidecar) {
        if (failure instanceof StorageException) {
            return failure.getCause() instanceof EOFException
                    || (inSidecar && failure.getCause() instanceof NoSuchFileException);
        }
        return failure instanceof SiltException && !(failure instanceof UnsupportedFeatureException);
    }

    private RuntimeException translate(RuntimeException failure) {
        String location = folder.storage().location();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SiltException || cause instanceof CancellationException) {
                return (RuntimeException) cause;
            }
            if (cause instanceof IOException io) {
                return StorageException.of("read the log of " + location, io);
            }
        }
        String problem = failure instanceof KernelException ? failure.getMessage() : failure.toString();
        return new DamagedTableException(
                "The log of " + location + " cannot be read. "
                        + String.valueOf(problem).replace(LogEngine.ROOT, location),
                failure);
    }
}
