package dev.silt.compaction.vacuum;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.log.LongHashTable;
import dev.silt.table.model.Action;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.FilePaths;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The files that vacuum may delete. It starts as every file in the table's folder that is older than the cutoff, and
 * files are removed from it as the log shows that they are needed.
 *
 * <p>To work in a small heap, it collects the paths that the log names, sorts them, and compares them with the sorted
 * listing. Each listed file takes only a few bits. Its answers reflect the actions up to the last {@link #compare}.
 */
final class VacuumCandidates implements AutoCloseable {
    /** Flags for a path that the log names. A path with no flag is only known to belong to the table. */
    private static final int KEEPS = 1;

    private static final int IS_LIVE = 2;
    private static final int IS_DATED_TOMBSTONE = 4;

    private final Storage storage;
    private final Resources resources;
    private final FolderListing listing;
    private final BitSet remaining;

    /**
     * Files of any age that no action has named so far. {@link #classify} removes those that are named like Delta
     * files.
     */
    private final BitSet others = new BitSet();

    private final BitSet withDatedTombstone = new BitSet();

    /**
     * Hashes of file names and storage tags through which a kept path may refer to a listed file with a different path.
     * A hash collision only keeps an extra file.
     */
    private final LongHashTable aliases = new LongHashTable(0);

    private int aliasesApplied;
    private PathSorter named;

    /** A batch of files to delete, sorted by path, and their total size. */
    record DeleteBatch(List<String> paths, long bytes) {}

    VacuumCandidates(Storage storage, long cutoff, Resources resources) throws IOException {
        this.storage = storage;
        this.resources = resources;
        named = new PathSorter(resources);
        listing = new FolderListing(storage, cutoff, resources);
        remaining = listing.old();
        others.set(0, listing.count());
    }

    Set<String> nestedTables() {
        return listing.nestedTables();
    }

    /** Whether more actions could make no difference. */
    boolean isDecided() {
        return remaining.isEmpty() && others.isEmpty();
    }

    /** Whether one of {@link #others} is old enough to be deleted if a commit turns out to name it. */
    boolean hasOldOthers() {
        return others.intersects(remaining);
    }

    /** The files that neither look like a table's nor have been named by an action, sorted. */
    List<String> others() {
        SortedPaths paths = new SortedPaths();
        others.stream().forEach(file -> paths.append(listing.path(file)));
        return paths;
    }

    long remainingBytes() {
        return remaining.stream().mapToLong(listing::size).sum();
    }

    /** Keeps every file that an action names. */
    void keep(Action action) {
        note(action, KEEPS);
    }

    /** Keeps a live file, and the file to which it is a link, whatever that is called. */
    void keepLive(DataFile file) {
        note(file, KEEPS | IS_LIVE);
    }

    /** Notes that the files of an action are the table's, whatever they are called. It does not keep them. */
    void recognize(Action action) {
        note(action, 0);
    }

    /** Records a tombstone of the latest version, and keeps its files unless it has {@code expired}. */
    void noteTombstone(RemovedFile file, boolean expired) {
        note(file, (expired ? 0 : KEEPS) | (file.deletionTimestamp() == null ? 0 : IS_DATED_TOMBSTONE));
    }

    /** Forgets the actions since the last comparison. */
    void forgetUncompared() {
        named.close();
        named = new PathSorter(resources);
    }

    /** Compares the actions so far with the listing. */
    void compare() {
        comparePaths();
        if (aliasesApplied < aliases.size()) {
            aliasesApplied = aliases.size();
            undecided().filter(this::isAlias).forEach(this::keepListed);
        }
    }

    /** Compares once enough paths have been collected to justify a pass over the listing. */
    void compareIfDue() {
        if (named.size() >= listing.count() / 2) {
            compare();
        }
    }

    /** Keeps the files outside the scope, and removes from {@link #others} those that are named like Delta files. */
    void classify(VacuumScope scope, TableFileNames names) {
        undecided().forEach(file -> {
            if (!scope.includes(listing.path(file))) {
                keepListed(file);
            } else if (others.get(file) && names.isFile(listing.path(file))) {
                others.clear(file);
            }
        });
    }

    void keepOthers() {
        remaining.andNot(others);
    }

    /** Keeps every file that has no tombstone with a deletion timestamp. Returns how many more files that keeps. */
    long keepAllWithoutTombstone() {
        long before = remaining.cardinality();
        remaining.and(withDatedTombstone);
        return before - remaining.cardinality();
    }

    /**
     * Adds the deleted-keys files from the cutoff or before. The log does not name them, so their names decide when
     * they expire.
     */
    void addExpiredDeletedKeys(long cutoff) {
        int found = listing.search(DeletedKeys.FOLDER);
        for (int file = found >= 0 ? found : -found - 1;
                file < listing.count() && listing.path(file).startsWith(DeletedKeys.FOLDER);
                file++) {
            if (DeletedKeys.isExpired(listing.path(file), cutoff)) {
                remaining.set(file);
            }
        }
    }

    boolean hasRemaining() {
        return !remaining.isEmpty();
    }

    /** Takes the next files to delete, leaving out those that any action so far keeps. */
    DeleteBatch take(int most) {
        comparePaths();
        List<String> paths = new ArrayList<>();
        long bytes = 0;
        for (int file = remaining.nextSetBit(0); file >= 0 && paths.size() < most; file = remaining.nextSetBit(file)) {
            remaining.clear(file);
            if (aliasesApplied == aliases.size() || !isAlias(file)) {

                paths.add(listing.path(file));
                bytes += listing.size(file);
            }
        }
        return new DeleteBatch(paths, bytes);
    }

    @Override
    public void close() {
        try (listing) {
            named.close();
        }
    }

    private void note(Action action, int reasons) {
        if (action instanceof DataFile file) {
            note(file.path(), file.deletionVector(), reasons);
        } else if (action instanceof RemovedFile file) {
            note(file.path(), file.deletionVector(), reasons);
        } else if (action instanceof ChangeFile file) {
            note(file.path(), null, reasons);
        }
    }

    private void note(String encodedPath, @Nullable DeletionVector vector, int reasons) {
        String path = FilePaths.decode(encodedPath);
        // Some writers have put paths in the log without escaping them.
        notePath(path, path.equals(encodedPath) ? "" : encodedPath, reasons);
        String vectorPath = vector == null ? null : vectorPath(vector, reasons);
        if (vectorPath != null) {
            notePath(vectorPath, "", reasons & ~IS_LIVE);
        }
    }

    /**
     * Queues a path for the comparison. {@code ifUnlisted} is another spelling to try if it is not listed, or empty.
     */
    private void notePath(String path, String ifUnlisted, int reasons) {
        byte[] other = ifUnlisted.getBytes(StandardCharsets.UTF_8);
        named.add(
                path,
                ByteBuffer.allocate(1 + other.length)
                        .put((byte) reasons)
                        .put(other)
                        .array());
    }

    private void comparePaths() {
        // Comparing an unlisted path may queue its other spelling, so repeat until none is queued.
        while (named.size() > 0) {
            try (PathSorter sorted = named) {
                named = new PathSorter(resources);
                sorted.drain(this::comparePath);
            }
        }
    }

    private void comparePath(String path, ByteBuffer details) {
        int reasons = details.get();
        int file = listing.search(path);
        if (file >= 0) {
            others.clear(file);
            if ((reasons & KEEPS) != 0) {
                remaining.clear(file);
            }
            if ((reasons & IS_DATED_TOMBSTONE) != 0) {
                withDatedTombstone.set(file);
            }
            return;
        }
        if (details.hasRemaining()) {
            notePath(StandardCharsets.UTF_8.decode(details).toString(), "", reasons & KEEPS);
        }
        // The path may still lead to a listed file: it is absolute, has another scheme or escapes, or passes through a
        // link. No rule covers all of those, so every file of that name is kept.
        if ((reasons & KEEPS) != 0) {
            aliases.add(nameHash(path));
        }
        FileInfo linkTarget = (reasons & IS_LIVE) == 0 || FilePaths.isAbsolute(path) ? null : status(path);
        if (linkTarget != null) {
            aliases.add(FolderListing.tagHash(linkTarget));
        }
    }

    private IntStream undecided() {
        BitSet files = (BitSet) remaining.clone();
        files.or(others);
        return files.stream();
    }

    private boolean isAlias(int file) {
        return aliases.find(nameHash(listing.path(file))) != LongHashTable.ABSENT
                || aliases.find(listing.tagHash(file)) != LongHashTable.ABSENT;
    }

    private void keepListed(int file) {
        remaining.clear(file);
        others.clear(file);
    }

    private @Nullable FileInfo status(String path) {
        try {
            return storage.status(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private @Nullable String vectorPath(DeletionVector vector, int reasons) {
        try {
            return DeletedRows.storagePath(vector);
        } catch (IllegalArgumentException e) {
            if ((reasons & KEEPS) == 0) {
                return null;
            }
            throw new DamagedTableException(
                    "The log of " + storage.location() + " names a deletion vector that Silt cannot find: "
                            + e.getMessage() + ".",
                    e);
        }
    }

    // Some file systems ignore letter case and how accents are composed.
    private static long nameHash(String path) {
        String name = Normalizer.normalize(path.substring(path.lastIndexOf('/') + 1), Normalizer.Form.NFC);
        return LongHashTable.hash(1, name.toLowerCase(Locale.ROOT));
    }
}
