package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.metrics.Listeners;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import io.delta.kernel.internal.DeltaHistoryManager;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The log of one table, which need not exist yet. It is thread-safe. It caches the newest version that it has seen, so
 * reusing an instance reads only the commits since.
 */
public final class TableLog {
    // Past this many new commits, starting again from a checksum or checkpoint is cheaper.
    private static final int MOST_COMMITS_TO_FOLLOW = 100;
    private static final int READ_ATTEMPTS = 4;

    /** The first read caches the live files only up to this number, because a process may read a table only once. */
    private static final long MOST_FILES_KEPT_AT_FIRST = Math.min(20_000, FileList.MOST_HELD_BYTES / 1000);

    private final LogFolder folder;
    private final Clock clock;
    private final Supplier<Resources> resources;
    private final Listeners listeners;
    private final LogCleaner cleaner;
    private final AtomicReference<@Nullable TableState> recent = new AtomicReference<>();
    private final CommitLock commitLock = new CommitLock();
    private final UnusableCheckpoints unusable = new UnusableCheckpoints();
    private volatile long lastCheckpoint = -1;
    private volatile long recentSince;
    private volatile long mostFilesToKeep = MOST_FILES_KEPT_AT_FIRST;

    /** Makes no request. {@code resources} is called for each checkpoint read or written, and its result is closed. */
    public TableLog(Storage storage, Clock clock, Supplier<Resources> resources, Listeners listeners) {
        this.folder = new LogFolder(storage);
        this.clock = clock;
        this.resources = resources;
        this.listeners = listeners;
        this.cleaner = new LogCleaner(this);
    }

    public TableLog(Storage storage, Clock clock, Supplier<Resources> resources) {
        this(storage, clock, resources, Listeners.NONE);
    }

    public TableLog(Storage storage) {
        this(storage, Clock.systemUTC(), Resources::defaults);
    }

    public Storage storage() {
        return folder.storage();
    }

    public Clock clock() {
        return clock;
    }

    public Supplier<Resources> resources() {
        return resources;
    }

    public Listeners listeners() {
        return listeners;
    }

    /** The newest version. Throws {@link TableNotFoundException} if there is no table. */
    public TableState latest() {
        TableState latest = findLatest();
        if (latest == null) {
            throw new TableNotFoundException(storage().location());
        }
        return latest;
    }

    /** The newest version, or null if there is no table. */
    public @Nullable TableState findLatest() {
        TableState known = recent.get();
        TableState latest = known == null ? null : follow(known);
        if (latest == null && folder.hasTable()) {
            latest = withKernel(kernel -> {
                KernelLog.Segment segment = kernel.latest();
                noteCheckpoint(segment.checkpoint());
                return load(kernel, segment);
            });
        }
        // If another thread has updated the cache meanwhile, keep its version, which is as recent.
        recent.compareAndSet(known, latest);
        recentSince = clock.millis();
        return latest;
    }

    /**
     * The newest version that this object has seen, without a request to storage. It may be stale, which a commit
     * detects.
     */
    public @Nullable TableState recent() {
        return recent.get();
    }

    /** A given version. Throws {@link InvalidCallException} if it does not exist yet or has been cleaned up. */
    public TableState at(long version) {
        if (version < 0) {
            throw new InvalidCallException("There is no version " + version + ": versions start at 0.");
        }
        return withKernel(kernel -> load(kernel, kernel.at(version)));
    }

    /** The version that was the newest at a time. A time before the earliest version, or in the future, is an error. */
    public TableState at(Instant time) {
        TableState latest = latest();
        long millis =
                Math.max(-1L << 52, Math.min(1L << 52, time.getEpochSecond())) * 1000 + time.getNano() / 1_000_000;
        DeltaHistoryManager.Commit found = withKernel(kernel -> kernel.versionAt(millis));
        Instant committed = Instant.ofEpochMilli(found.getTimestamp());
        if (found.getTimestamp() > millis) {
            throw new InvalidCallException(
                    storage().location() + " has no version at " + time + ". The earliest that can be"
                            + " read is version " + found.getVersion() + ", from " + committed + ".");
        }
        if (found.getVersion() >= latest.version() && millis > Math.max(found.getTimestamp(), clock.millis())) {
            throw new InvalidCallException(time + " is in the future. The latest version of "
                    + storage().location() + " is " + found.getVersion() + ", from " + committed + ".");
        }
        return found.getVersion() == latest.version() ? latest : at(found.getVersion());
    }

    /** At most {@code limit} of the versions that are still in the log, newest first. */
    public List<HistoryEntry> history(int limit) {
        return new History(folder, latest()).entries(limit);
    }

    /** The files of the commits that are still in the log, by version. It lists the log and reads nothing. */
    public NavigableMap<Long, FileInfo> commitFiles() {
        NavigableMap<Long, FileInfo> files = new TreeMap<>();
        folder.commitsFrom(0).forEach(commit -> files.put(LogFolder.version(commit), commit));
        return files;
    }

    /** By version, the times that time travel takes from the files of the commits after one whose time is known. */
    public NavigableMap<Long, Long> commitTimesAfter(long version, long time) {
        return History.times(folder.commitsFrom(version + 1), time);
    }

    /** The commits from one version to another, both included. */
    public List<LogEntry> changes(long from, long to) {
        return LongStream.rangeClosed(from, to).mapToObj(this::entry).toList();
    }

    /** One commit, or null if it is not in the log. */
    public @Nullable LogEntry findEntry(long version) {
        return version < 0 ? null : folder.read(version);
    }

    /** Writes a checkpoint of the newest version unless it has a sound one, cleans up the log, and returns that version. */
    public long checkpoint() {
        return checkpointAndCleanUp().version();
    }

    /** What {@link #checkpointAndCleanUp} did at a version. */
    public record Upkeep(long version, boolean checkpointed, int filesDeleted) {}

    /** As {@link #checkpoint}, with a report. */
    public Upkeep checkpointAndCleanUp() {
        TableState state = latest();
        boolean checkpointed = CheckpointWriter.write(this, state, true);
        return new Upkeep(state.version(), checkpointed, cleaner.clean(state));
    }

    /** Whether there is a table here, even a damaged one. It reads no log file. */
    public boolean exists() {
        return folder.hasTable();
    }

    /** Held around an attempt to commit, so that the threads of one process take turns instead of racing. */
    public CommitLock commitLock() {
        return commitLock;
    }

    /**
     * Records a commit that this process made on top of {@code base}, which is null for a new table. Returns the new
     * version.
     */
    public TableState committed(@Nullable TableState base, LogEntry entry, FileInfo file) {
        TableState state = base == null ? TableState.first(this, entry, file) : base.after(entry, file);
        recent.updateAndGet(known -> known == null || known.version() <= state.version() ? state : known);
        recentSince = clock.millis();
        return state;
    }

    /**
     * Writes a version's checksum. On a remote store, where that costs a request, only version 0 and those that end a
     * checkpoint interval get one.
     */
    public void writeChecksum(TableState state) {
        if (storage().requestsAtOnce() > 1 && state.version() > 0 && !endsInterval(state)) {
            return;
        }
        try {
            ChecksumFile.write(state, storage());
        } catch (IOException e) {
            throw StorageException.of("write " + storage().location(LogFolder.checksum(state.version())), e);
        }
    }

    /** Whether the table's checkpoint interval ends at this version. */
    public boolean endsInterval(TableState state) {
        return state.version() > 0
                && state.version() % state.metadata().properties().checkpointInterval(state.fileCount()) == 0;
    }

    /**
     * Writes a checkpoint and cleans up the log, if a checkpoint interval ends here and {@link CheckpointSpacing}
     * allows it.
     */
    public void checkpointIfDue(TableState state) {
        if (endsInterval(state) && !CheckpointSpacing.isTooSoon(state, storage())) {
            CheckpointWriter.write(this, state, false);
            cleaner.cleanIfDue(state);
        }
    }

    /**
     * Deletes a commit of this process if the version before it is not in the log, as when the table was deleted
     * meanwhile. Left there, it would break the log of a new table in the same place.
     */
    public void withdrawIfDetached(FileInfo commit) {
        cleaner.withdrawIfDetached(commit);
    }

    LogFolder folder() {
        return folder;
    }

    UnusableCheckpoints unusableCheckpoints() {
        return unusable;
    }

    /** The version of the last checkpoint that this object has seen, or -1. */
    long lastCheckpoint() {
        return lastCheckpoint;
    }

    void noteCheckpoint(long version) {
        lastCheckpoint = version;
    }

    /** The most live files of a version whose list is kept between operations. */
    long mostFilesToKeep() {
        return mostFilesToKeep;
    }

    void noteHeapBytesPerFile(long bytes) {
        mostFilesToKeep = FileList.MOST_HELD_BYTES / bytes;
    }

    Path spillFolder() {
        try (Resources own = resources.get()) {
            return own.spillFolder();
        }
    }

    /** When {@link #recent} was last known to be the newest version. */
    long recentSince() {
        return recentSince;
    }

    boolean isRecent(TableState state) {
        TableState known = recent.get();
        return known != null && known.version() == state.version();
    }

    LogEntry entry(long version) {
        LogEntry entry = findEntry(version);
        if (entry == null) {
            throw commitIsGone(version, storage());
        }
        return entry;
    }

    /**
     * Runs a task with Kernel. It runs again if a clean-up takes away a file that it has listed, and again without a
     * checkpoint that proves damaged.
     */
    <T> T withKernel(Function<KernelLog, T> task) {
        for (int races = 0; ; ) {
            KernelLog kernel = new KernelLog(folder, resources, unusable);
            try {
                return task.apply(kernel);
            } catch (SiltException e) {
                if (kernel.foundUnusableCheckpoint()) {
                    LoggerFactory.getLogger(TableLog.class)
                            .warn("{} Silt reads the log without it. A repair makes it anew.", e.getMessage());
                } else if (!isRace(e) || ++races == READ_ATTEMPTS) {
                    TableState known = recent.get();
                    if (known != null && e instanceof DamagedTableException) {
                        known.requireReplayBeforeCommit();
                    }
                    throw e;
                }
            }
        }
    }

    /** Throws if the newest checksum up to a version proves that a commit has lost some of its actions. */
    void checkAgainstChecksum(TableState state) {
        withKernel(kernel -> {
            new ChecksumAudit(kernel).requireWholeCommits(state.segment(kernel));
            return true;
        });
    }

    static SiltException commitIsGone(long version, Storage storage) {
        return new InvalidCallException("Version " + version + " of " + storage.location() + " is not in the log: "
                + LogFolder.commit(version) + " does not exist yet, or log clean-up has removed it.");
    }

    private static boolean isRace(SiltException failure) {
        return failure.getCause() instanceof FileNotFoundException
                || failure.getCause() instanceof NoSuchFileException
                || failure.getCause() instanceof io.delta.kernel.exceptions.InvalidTableException;
    }

    private @Nullable TableState follow(TableState known) {
        List<FileInfo> commits = folder.commitsAfter(known.commit(), MOST_COMMITS_TO_FOLLOW);
        return commits == null ? null : follow(known, commits);
    }

    private @Nullable TableState follow(TableState known, List<FileInfo> commits) {
        LogReadAhead files = new LogReadAhead(storage(), commits);
        TableState state = known;
        for (FileInfo commit : commits) {
            StoredCommit stored = StoredCommit.find(folder, commit, files);
            if (stored == null) {
                return null;
            }
            try {
                state = state.after(stored, commit);
            } catch (UnsupportedFeatureException e) {
                // A later version may have dropped the feature again.
                return null;
            }
        }
        return state;
    }

    private TableState load(KernelLog kernel, KernelLog.Segment segment) {
        TableState state = fromChecksum(kernel, segment);
        if (state != null) {
            return state;
        }
        // Without a checksum, the totals need the whole checkpoint. A reader may need only part of a large one, so put
        // that off until a commit needs it.
        boolean defersFiles = segment.hasLargeCheckpoint();
        state = new TableState(
                this,
                segment.commit(),
                defersFiles ? kernel.summarizeWithoutFiles(segment) : kernel.summarize(segment),
                CommitFingerprints.of(kernel.commits(segment, segment.version())));
        if (defersFiles) {
            state.requireReplayBeforeCommit();
        }
        return state;
    }

    /**
     * Opens a version from the newest checksum and the commits after it, or returns null if there is no usable
     * checksum. If the listing shows that an older log file has changed since, the log is replayed before the next
     * commit.
     */
    private @Nullable TableState fromChecksum(KernelLog kernel, KernelLog.Segment segment) {
        List<FileInfo> commits = kernel.commitsFromChecksum(segment);
        ChecksumFile checksum = commits.isEmpty() ? null : ChecksumFile.read(commits.get(0), folder);
        if (checksum == null) {
            return null;
        }
        List<FileInfo> unread = kernel.commits(segment, LogFolder.version(commits.get(0)));
        try {
            TableState state = new TableState(this, commits.get(0), checksum.summary(), CommitFingerprints.of(unread));
            if (!checksum.commits().match(unread, checksum.copied())
                    || !kernel.checkpointMatchesHint(segment, checksum.copied())) {
                state.requireReplayBeforeCommit();
            }
            return follow(state, commits.subList(1, commits.size()));
        } catch (UnsupportedFeatureException e) {
            // A later version may have dropped the feature, which only a replay can show.
            return null;
        }
    }
}
