package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.storage.FileInfo;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One version of a table. It never changes, and is safe for many threads. Its files are read when first asked for. */
public final class TableState {
    /**
     * How long a cached version is trusted without listing the log. After that, others may have made several commits.
     */
    private static final long STALE_MILLIS = 60_000;

    private final TableLog log;
    private final FileInfo commit;
    private final long version;
    private final Summary summary;
    private volatile Summary.@Nullable Totals totals;
    private final LiveFileCache trail;
    private final CommitFingerprints fingerprints;
    private volatile @Nullable CommitInfo info;

    /**
     * Whether the log may be damaged, so that this version must be replayed and checked before a commit is built on it.
     */
    private volatile boolean needsReplay;

    TableState(TableLog log, FileInfo commit, Summary summary, CommitFingerprints fingerprints) {
        this(log, commit, summary, fingerprints, new LiveFileCache());
    }

    private TableState(
            TableLog log, FileInfo commit, Summary summary, CommitFingerprints fingerprints, LiveFileCache trail) {
        CommitStores.requireCatalogIfManaged(log.storage(), summary.protocol(), "read");
        Features.checkReadable(
                summary.protocol(), summary.metadata(), log.storage().location());
        this.log = log;
        this.commit = commit;
        this.version = LogFolder.version(commit);
        this.summary = summary;
        this.fingerprints = fingerprints;
        this.trail = trail;
        this.totals = summary.totals();
    }

    public long version() {
        return version;
    }

    public TableMetadata metadata() {
        return summary.metadata();
    }

    public TableProtocol protocol() {
        return summary.protocol();
    }

    public StructType schema() {
        return metadata().schema();
    }

    /** The time from which time travel gives this version. It lists the log. */
    public Instant timestamp() {
        return new History(log.folder(), this).entries(1).get(0).timestamp();
    }

    /**
     * The live files with their statistics; those that Silt committed are oldest first within each partition.
     * The list takes heap for each file,
     * so operations use {@link #read} instead.
     */
    public List<DataFile> files() {
        List<DataFile> files = trail.files();
        if (files == null) {
            List<DataFile> replayed = inForce(DataFile.class);
            Collections.reverse(replayed);
            files = Collections.unmodifiableList(replayed);
        }
        trail.cache(files);
        return files;
    }

    /** Passes the live files to a sink. It keeps them for later calls only if they take a small share of the heap. */
    public void read(FileSink sink) {
        List<DataFile> known = trail.files();
        if (known == null) {
            readFromLog(sink);
            return;
        }
        if (known.size() <= log.mostFilesToKeep()) {
            trail.cache(known);
        }
        sink.reset();
        sink.accept(known);
        sink.finish(known.size(), DataFile.totalSize(known));
    }

    /**
     * The files that a function picks from each part of the live ones, oldest first. Close the list.
     *
     * @param partitions as {@link FileSink#partitions}
     */
    public FileList select(
            @Nullable Predicate<Map<String, @Nullable String>> partitions, UnaryOperator<List<DataFile>> pick) {
        FileList picked = newFileList();
        try {
            read(FileSink.of(partitions, picked::close, files -> picked.prepend(pick.apply(files))));
            return picked;
        } catch (RuntimeException | Error e) {
            picked.close();
            throw e;
        }
    }

    /** The live files that pass a test, oldest first and within the limit of {@link ChangedFileLimit}. {@code partitions} is as for {@link #select}. */
    public List<DataFile> filesWhere(
            @Nullable Predicate<Map<String, @Nullable String>> partitions, Predicate<DataFile> test) {
        try (FileList picked =
                select(partitions, some -> some.stream().filter(test).toList())) {
            ChangedFileLimit held = new ChangedFileLimit();
            List<DataFile> files = new ArrayList<>();
            for (DataFile file : picked) {
                held.add(file);
                files.add(file);
            }
            return files;
        }
    }

    /** Whether any live file passes a test. */
    public boolean hasFile(Predicate<DataFile> test) {
        AtomicBoolean found = new AtomicBoolean();
        read(FileSink.of(
                null,
                () -> found.set(false),
                files -> found.set(found.get() || files.stream().anyMatch(test))));
        return found.get();
    }

    /** The keys of the live files. */
    public FileKeySet fileKeys() {
        FileKeySet keys = new FileKeySet();
        read(FileSink.of(null, keys::clear, files -> files.forEach(file -> keys.add(file.key()))));
        return keys;
    }

    /** An empty list that spills to this table's spill folder. */
    public FileList newFileList() {
        return new FileList(log::spillFolder);
    }

    /**
     * Passes on all actions in force, newest first, with the tombstones that the log still has, however old.
     *
     * @param reset as {@link FileSink#reset}
     */
    public void replay(Runnable reset, Consumer<Action> actions) {
        checkTotals(log.withKernel(kernel -> {
            reset.run();
            long files = 0;
            long bytes = 0;
            try (Replay replay = kernel.replay(segment(kernel))) {
                for (Action action; (action = replay.next()) != null; ) {
                    if (action instanceof DataFile file) {
                        files++;
                        bytes += file.size();
                    }
                    actions.accept(action);
                }
            }
            return new Summary.Totals(files, bytes);
        }));
    }

    /** The actions of one kind that are in force, newest first and all in the heap. */
    public <T extends Action> List<T> inForce(Class<T> kind) {
        List<T> found = new ArrayList<>();
        replay(found::clear, action -> {
            if (kind.isInstance(action)) {
                found.add(kind.cast(action));
            }
        });
        return found;
    }

    public long fileCount() {
        return totals().files();
    }

    public long sizeInBytes() {
        return totals().bytes();
    }

    /** The last version that an application recorded. */
    public OptionalLong appVersion(String appId) {
        AppTransaction transaction = summary.transactions().get(appId);
        return transaction == null || hasExpired(transaction)
                ? OptionalLong.empty()
                : OptionalLong.of(transaction.version());
    }

    /** Whether an application has recorded this version or a later one. */
    public boolean hasReached(String appId, long appVersion) {
        return appVersion(appId).stream().anyMatch(reached -> reached >= appVersion);
    }

    public Map<String, DomainMetadata> domains() {
        return summary.domains();
    }

    /** Refuses a table to which Silt cannot add rows, or whose log is damaged. Call it before writing a file. */
    public void checkWritable() {
        Features.checkWritable(protocol(), metadata(), log.storage().location());
        checkUndamaged();
    }

    /** Refuses a table in which Silt cannot delete or replace rows. Call it before writing a file. */
    public void checkRowsRemovable() {
        checkWritable();
        Features.checkRowsRemovable(metadata(), log.storage().location());
    }

    /** Refuses a table with a feature that may need files of which Silt does not know. */
    public void checkVacuumable() {
        Features.checkVacuumable(protocol(), log.storage().location());
    }

    /** The in-commit timestamp if the table has them, and otherwise the time of the commit's file. */
    public long recordedTime() {
        if (!Features.hasInCommitTimestamps(protocol(), metadata())) {
            return commit.modificationTime();
        }
        Long time = info().inCommitTimestamp();
        return time == null ? commit.modificationTime() : time;
    }

    /** Whether this version's commit is still in the log, and is the same file. It takes one request. */
    public boolean isInLog() {
        return log.folder().holds(commit);
    }

    /**
     * Whether another log has the same file for this version's commit, as it does if it is the same table under another
     * name.
     */
    public boolean isSameCommitIn(TableLog other) {
        FileInfo own = log.folder().status(commit.path());
        return own != null && own.equals(other.folder().status(commit.path()));
    }

    /**
     * Whether a commit may be put on this version. It takes one request, or two of a store that cannot list from a name.
     *
     * @throws DamagedTableException if this version cannot be read
     */
    public boolean canBeFollowed(long now) {
        boolean can;
        if (!log.storage().listsFromName()) {
            can = isInLog() && !log.folder().isGap(version + 1);
        } else if (isOld(now) || now - log.recentSince() >= STALE_MILLIS) {
            // Log clean-up deletes in batches, so it may have deleted the next commit but not yet this one. It never
            // deletes the newest, which a listing finds.
            can = log.folder().commitsAfter(commit, 0) != null;
        } else {
            can = isInLog();
        }
        if (can) {
            checkUndamaged();
        }
        return can;
    }

    /**
     * Whether a commit should check again that this version is still in the log. That is so on local disk, where it is
     * cheap, and if the version is so old that log clean-up may be deleting it.
     */
    public boolean isWorthConfirmingTwice(long now) {
        return log.folder().isLocal() || isOld(now);
    }

    /** The last version that each application recorded, expired ones included. */
    public Collection<AppTransaction> applications() {
        return summary.transactions().values();
    }

    FileInfo commit() {
        return commit;
    }

    Summary summary() {
        return summary;
    }

    CommitFingerprints fingerprints() {
        return fingerprints;
    }

    /** The {@code commitInfo} of this version's commit. It takes a request unless the commit has been read. */
    CommitInfo info() {
        CommitInfo known = info;
        if (known == null) {
            known = log.folder().info(commit);
            if (known == null) {
                throw TableLog.commitIsGone(version, log.storage());
            }
            info = known;
        }
        return known;
    }

    void requireReplayBeforeCommit() {
        needsReplay = true;
    }

    /** Stores the totals that a replay has found. Throws if they show that a commit has lost some of its actions. */
    void checkTotals(Summary.Totals replayed) {
        takeTotals(replayed);
        needsReplay = false;
    }

    private void takeTotals(Summary.Totals replayed) {
        Summary.Totals expected = totals;
        // Totals that were carried forward from commit to commit can be miscounted, so only a checksum proves damage.
        if (expected != null && !expected.equals(replayed)) {
            log.checkAgainstChecksum(this);
        }
        totals = replayed;
    }

    boolean hasExpired(AppTransaction transaction) {
        Duration retention = metadata().properties().transactionRetention();
        Long updated = transaction.lastUpdated();
        return retention != null && (updated == null || updated <= log.clock().millis() - retention.toMillis());
    }

    TableState after(LogEntry entry, FileInfo file) {
        Summary.Builder actions = summary.next();
        for (Action action : entry.actions()) {
            actions.apply(action);
        }
        return after(actions, file, trail.after(entry));
    }

    TableState after(StoredCommit stored, FileInfo file) {
        LogEntry entry = stored.entry();
        if (entry != null) {
            return after(entry, file);
        }
        Summary.Builder actions = summary.next();
        stored.forEach(actions::apply);
        return after(actions, file, new LiveFileCache());
    }

    private TableState after(Summary.Builder actions, FileInfo file, LiveFileCache nextTrail) {
        TableState next = new TableState(
                log,
                file,
                summary.withTotals(totals).after(actions, log.storage().location()),
                fingerprints.plus(file, log.lastCheckpoint()),
                nextTrail);
        next.info = actions.info != null ? actions.info : new CommitInfo(Map.of());
        next.needsReplay = needsReplay;
        return next;
    }

    /** The state of a table that has just been created. */
    static TableState first(TableLog log, LogEntry entry, FileInfo file) {
        Iterator<Action> actions = entry.actions().iterator();
        Summary summary = Summary.of(
                () -> actions.hasNext() ? actions.next() : null, log.storage().location());
        LiveFileCache empty = new LiveFileCache();
        empty.cache(List.of());
        TableState state =
                new TableState(log, file, summary, CommitFingerprints.NONE.plus(file, -1), empty.after(entry));
        state.info = entry.info();
        return state;
    }

    /** Finds this version's files in the log. */
    KernelLog.Segment segment(KernelLog kernel) {
        // For the newest version, _last_checkpoint spares Kernel a search.
        KernelLog.Segment segment = log.isRecent(this) ? kernel.latest() : null;
        if (segment == null || segment.version() != version) {
            segment = kernel.at(version);
        }
        if (!segment.commit().tag().equals(commit.tag())
                && !log.at(version).metadata().id().equals(metadata().id())) {
            throw new InvalidCallException(
                    "Version " + version + " of " + log.storage().location()
                            + " is gone: the table was deleted, and another was created in its place.");
        }
        return segment;
    }

    private boolean isOld(long now) {
        return now - commit.modificationTime()
                >= metadata().properties().logRetention().toMillis() / 2;
    }

    private void checkUndamaged() {
        if (needsReplay) {
            checkTotals(countFiles());
        }
    }

    private Summary.Totals totals() {
        Summary.Totals known = totals;
        if (known == null) {
            known = countFiles();
            totals = known;
        }
        return known;
    }

    private Summary.Totals countFiles() {
        return Objects.requireNonNull(
                log.withKernel(kernel -> kernel.summarize(segment(kernel))).totals());
    }

    private void readFromLog(FileSink sink) {
        Summary.Totals expected = totals;
        LiveFileReader reader = log.withKernel(kernel -> {
            KernelLog.Segment segment = segment(kernel);
            LiveFileReader attempt = new LiveFileReader(
                    sink, expected == null ? !segment.hasLargeCheckpoint() : expected.files() <= log.mostFilesToKeep());
            attempt.read(kernel, segment);
            return attempt;
        });
        Summary.Totals found = reader.totals();
        if (!reader.hasSkipped()) {
            takeTotals(found);
        } else if (expected != null && !expected.equals(found)) {
            // A remove may format its partition values differently from the add, which hides it from a replay that
            // skips partitions. Only a full replay shows whether the log is damaged.
            found = countFiles();
            checkTotals(found);
        }
        List<DataFile> all = reader.takeAll();
        if (all != null) {
            trail.cache(all);
        }
        reader.heapBytesPerFile().ifPresent(log::noteHeapBytesPerFile);
        sink.finish(found.files(), found.bytes());
    }
}
