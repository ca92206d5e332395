package dev.silt.compaction.vacuum;

import dev.silt.columnar.sort.StoredBlocks;
import dev.silt.columnar.task.Resources;
import dev.silt.table.log.LongHashTable;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** The files in a table's folder, without its log, sorted and numbered from 0. A long listing is kept on disk. */
final class FolderListing implements AutoCloseable {
    private static final String LOG = "_delta_log/";
    private static final int DETAIL_BYTES = 3 * Long.BYTES;

    private final StoredBlocks blocks;
    private final SortedPaths paths;
    private final Set<String> nestedTables = new HashSet<>();
    private final BitSet old = new BitSet();
    private String lastPath = "";

    /** Lists the folder. {@code cutoff} is the time up to which a file is old. */
    FolderListing(Storage storage, long cutoff, Resources resources) throws IOException {
        blocks = new StoredBlocks(resources.budget().total() / 16, resources::spillFolder);
        paths = new SortedPaths(blocks, DETAIL_BYTES);
        try (PathSorter sorter = new PathSorter(resources)) {
            storage.walk("", file -> take(file, sorter));
            sorter.drain((path, details) -> {
                // Two different names that are not valid UTF-8 can decode to the same string.
                if (!path.equals(lastPath)) {
                    old.set(paths.size(), details.getLong(details.position() + Long.BYTES) <= cutoff);
                    paths.append(path, details);
                }
                lastPath = path;
            });
        } catch (IOException | RuntimeException | Error e) {
            blocks.close();
            throw e;
        }
    }

    static long tagHash(FileInfo file) {
        return LongHashTable.hash(0, file.tag());
    }

    int count() {
        return paths.size();
    }

    /** Folders with a log of their own, each with a final slash. */
    Set<String> nestedTables() {
        return nestedTables;
    }

    /** The files from the cutoff or before, in a new set. */
    BitSet old() {
        return (BitSet) old.clone();
    }

    /** As {@link SortedPaths#search}. It is fast for paths that come in order. */
    int search(String path) {
        return paths.search(path);
    }

    String path(int file) {
        return paths.get(file);
    }

    long size(int file) {
        return paths.details(file).getLong();
    }

    long tagHash(int file) {
        ByteBuffer details = paths.details(file);
        return details.getLong(details.position() + 2 * Long.BYTES);
    }

    @Override
    public void close() {
        blocks.close();
    }

    private void take(FileInfo file, PathSorter sorter) {
        String path = file.path();
        int nestedLog = path.indexOf("/" + LOG);
        if (nestedLog >= 0) {
            nestedTables.add(path.substring(0, nestedLog + 1));
        } else if (!path.startsWith(LOG) && !path.endsWith("/")) {
            sorter.add(
                    path,
                    ByteBuffer.allocate(DETAIL_BYTES)
                            .putLong(file.size())
                            .putLong(file.modificationTime())
                            .putLong(tagHash(file))
                            .array());
        }
    }
}
