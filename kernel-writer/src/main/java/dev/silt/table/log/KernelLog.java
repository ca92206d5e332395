package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.storage.FileInfo;
import io.delta.kernel.Snapshot;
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
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** What Silt asks of Kernel, with Kernel's errors put in Silt's words. One object serves one thread and one task. */
final class KernelLog {
    private static final Path TABLE = new Path(KernelEngine.ROOT);
    private static final Path LOG = new Path(TABLE, LogFolder.PATH);

    private final LogFolder folder;
    private final KernelEngine engine;

    /** The checkpoint and the commits that make up a version. */
    record Segment(LogSegment files, FileInfo commit) {
        long version() {
            return files.getVersion();
        }

        boolean endsInCheckpoint() {
            return files.getDeltas().isEmpty();
        }
    }

    KernelLog(LogFolder folder, Supplier<Resources> resources) {
        this.folder = folder;
        this.engine = new KernelEngine(folder, resources);
    }

    Segment latest() {
        try {
            return call(() -> segment(Optional.empty()));
        } catch (SiltException e) {
            if (e.getCause() instanceof IllegalArgumentException) {
                checkNewestCommitIsThere();
            }
            throw e;
        }
    }

    Segment at(long version) {
        // Kernel would search back from a version that is far too high, a thousand at a time.
        if (folder.status(LogFolder.commit(version)) == null) {
            checkInRange(version);
        }
        try {
            return call(() -> segment(Optional.of(version)));
        } catch (SiltException e) {
            checkInRange(version);
            throw e;
        }
    }

    /** The newest version that was committed at or before a time, or else the earliest that can be read. */
    DeltaHistoryManager.Commit versionAt(long millis) {
        return call(() -> {
            Snapshot latest = TableManager.loadSnapshot(KernelEngine.ROOT).build(engine);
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

    /** The actions that make up a version. */
    Replay replay(Segment segment) {
        engine.expect(segment.files().allFilesWithCompactionsReversed());
        return new Replay(
                this,
                new ActionsIterator(
                        engine,
                        segment.files().allFilesWithCompactionsReversed(),
                        ActionSchema.CHECKPOINT,
                        Optional.empty()));
    }

    /** The newest version up to {@code most} for which the files hold all parts of a checkpoint, or -1. */
    static long completeCheckpoint(List<FileInfo> files, long most) {
        List<CheckpointInstance> checkpoints = files.stream()
                .filter(file -> file.size() > 0 && FileNames.isCheckpointFile(file.name()))
                .map(file -> new CheckpointInstance(KernelEngine.ROOT + "/" + file.path()))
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
            throw translate(e);
        }
    }

    private Segment segment(Optional<Long> version) {
        LogSegment files = new SnapshotManager(TABLE).getLogSegmentForVersion(engine, version);
        return new Segment(files, engine.listed(files.getDeltaFileAtEndVersion()));
    }

    // Kernel refuses a checksum past the last commit, in words that name neither the file nor the remedy.
    private void checkNewestCommitIsThere() {
        long newest = folder.listAfter("").stream()
                .mapToLong(LogFolder::version)
                .max()
                .orElse(-1);
        if (newest >= 0
                && folder.status(LogFolder.commit(newest)) == null
                && folder.status(LogFolder.checksum(newest)) != null) {
            throw ChecksumFile.contradiction(
                    folder.storage(), "version " + newest + " has a checksum, but its commit is gone");
        }
    }

    private void checkInRange(long version) {
        long latest = latest().version();
        long earliest = call(() -> DeltaHistoryManager.getEarliestRecreatableCommit(engine, LOG, Optional.empty()));
        if (version < earliest || version > latest) {
            throw new InvalidCallException(
                    "Version " + version + " of " + folder.storage().location()
                            + (version > latest ? " does not exist yet" : " is gone: log clean-up has removed it")
                            + ". Versions " + earliest + " to " + latest + " can be read.");
        }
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
                        + String.valueOf(problem).replace(KernelEngine.ROOT, location),
                failure);
    }
}
