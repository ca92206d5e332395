package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.commitstore.LatestCommits;
import dev.silt.table.commitstore.StagedCommit;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The storage of a catalog-managed table, which presents the log as the catalog defines it. A ratified commit that is
 * only staged appears under its published name, and files past the latest ratified version are hidden. Code that reads
 * the log therefore needs no special case for catalogs.
 */
public final class CatalogStorage extends ForwardingStorage {
    private final CommitStore catalog;
    /** The catalog's last reply. Even if it is stale, it stays correct for the versions that it covers. */
    private volatile LatestCommits known = new LatestCommits(-1, List.of());

    public CatalogStorage(Storage files, CommitStore catalog) {
        super(files);
        this.catalog = catalog;
    }

    CommitStore catalog() {
        return catalog;
    }

    /**
     * Describes a staged commit under its published name. Publishing copies the file and so changes the store's tag,
     * which is why the tag is made from the name and size instead.
     */
    private static FileInfo asPublished(StagedCommit commit) {
        return withStableTag(
                new FileInfo(LogFolder.commit(commit.version()), commit.size(), commit.modificationTime(), ""));
    }

    /**
     * Records a commit that the catalog has just ratified, which saves a request. Returns its file under the published
     * name.
     */
    public synchronized FileInfo ratified(StagedCommit commit) {
        if (known.version() == commit.version() - 1) {
            known = new LatestCommits(
                    commit.version(),
                    Stream.concat(known.unpublished().stream(), Stream.of(commit))
                            .toList());
        }
        return asPublished(commit);
    }

    /**
     * Copies the ratified commits into the log, oldest first and at least up to a version, and tells the catalog. Any
     * writer may do so at any time.
     */
    void publish(long version) throws IOException {
        LatestCommits latest = covering(version);
        for (StagedCommit commit : latest.unpublished()) {
            String path = LogFolder.commit(commit.version());
            byte[] bytes = readStaged(commit);
            if (files.putIfAbsent(path, bytes) == null && !Arrays.equals(files.read(path), bytes)) {
                throw new DamagedTableException(
                        "The log file " + location(path) + " is not the commit that the catalog ratified, which is "
                                + commit.fileName() + ". A writer has bypassed the catalog. Move that log file away.");
            }
        }
        if (!latest.unpublished().isEmpty()) {
            forgetUpTo(latest.version());
            catalog.published(latest.version());
        }
    }

    private synchronized void forgetUpTo(long published) {
        known = new LatestCommits(
                known.version(),
                known.unpublished().stream()
                        .filter(commit -> commit.version() > published)
                        .toList());
    }

    @Override
    public InputFile open(String path, long length) throws IOException {
        StagedCommit staged = staged(path);
        return files.open(staged == null ? path : staged.path(), length);
    }

    @Override
    public byte[] read(String path) throws IOException {
        if (isPastLatest(path)) {
            throw new NoSuchFileException(location(path));
        }
        StagedCommit staged = staged(path);
        return staged == null ? files.read(path) : readStaged(staged);
    }

    @Override
    public @Nullable FileInfo status(String path) throws IOException {
        if (isPastLatest(path)) {
            return null;
        }
        StagedCommit staged = staged(path);
        FileInfo file = staged == null ? files.status(path) : asPublished(staged);
        return file == null ? null : withStableTag(file);
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) throws IOException {
        if (!folder.equals(LogFolder.PATH)) {
            return files.list(folder, after);
        }
        // The catalog is asked first, or a commit that is published meanwhile could be missed by both.
        LatestCommits latest = fetchLatest();
        TreeMap<String, FileInfo> byName = new TreeMap<>();
        files.list(folder, after).forEachRemaining(file -> {
            if (LogFolder.version(file) <= latest.version()) {
                byName.put(file.name(), withStableTag(file));
            }
        });
        latest.unpublished().stream().map(CatalogStorage::asPublished).forEach(file -> byName.put(file.name(), file));
        return byName.tailMap(after, false).values().iterator();
    }

    /** Only a published version may have a checkpoint. */
    @Override
    public OutputFile createAtomically(String path) throws IOException {
        if (version(path) >= 0) {
            publish(version(path));
        }
        return files.createAtomically(path);
    }

    @Override
    public @Nullable FileInfo putIfAbsent(String path, byte[] bytes) throws IOException {
        FileInfo file = files.putIfAbsent(path, bytes);
        return file == null ? null : withStableTag(file);
    }

    /** The underlying storage, which also shows files that the catalog has not ratified. */
    Storage files() {
        return files;
    }

    private LatestCommits fetchLatest() throws IOException {
        LatestCommits latest = catalog.latest();
        known = latest;
        return latest;
    }

    private boolean isPastLatest(String path) throws IOException {
        return version(path) > covering(version(path)).version();
    }

    private LatestCommits covering(long version) throws IOException {
        LatestCommits latest = known;
        return version <= latest.version() ? latest : fetchLatest();
    }

    /** The staged commit that will be published at a path, or null if there is none. */
    private @Nullable StagedCommit staged(String path) throws IOException {
        return covering(version(path)).unpublished().stream()
                .filter(commit -> LogFolder.commit(commit.version()).equals(path))
                .findFirst()
                .orElse(null);
    }

    private byte[] readStaged(StagedCommit commit) throws IOException {
        try {
            return files.read(commit.path());
        } catch (NoSuchFileException publishedAndCleanedUp) {
            return files.read(LogFolder.commit(commit.version()));
        }
    }

    /** The version of a file directly in the log's folder, or else -1. */
    private static long version(String path) {
        return path.startsWith(LogFolder.PATH + "/") && path.lastIndexOf('/') == LogFolder.PATH.length()
                ? LogFolder.version(path)
                : -1;
    }

    private static FileInfo withStableTag(FileInfo file) {
        return version(file.path()) >= 0 && LogFolder.isCommit(file)
                ? new FileInfo(
                        file.path(),
                        file.size(),
                        file.modificationTime(),
                        "ratified " + file.name() + " " + file.size())
                : file;
    }
}
