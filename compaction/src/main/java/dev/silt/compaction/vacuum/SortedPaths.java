package dev.silt.compaction.vacuum;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.sort.StoredBlocks;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Paths in the order of {@link PathSorter}, each with a few bytes of details, in compressed blocks. Reading them in order
 * is fast. One thread adds them, and any can then read.
 */
final class SortedPaths extends AbstractList<String> {
    private static final int BLOCK_PATHS = 1 << 9;

    private final StoredBlocks blocks;
    private final int detailBytes;
    private final List<String> firstPaths = new ArrayList<>();

    /** The last block, until it is full. */
    private final ByteSink unfinished = new ByteSink();

    private int size;
    private volatile @Nullable Block open;

    /** {@code starts} are the positions of the paths' details in {@code bytes}. */
    private record Block(int number, List<String> paths, byte[] bytes, int[] starts) {}

    /** An empty list of paths without details, which stays in the heap. */
    SortedPaths() {
        this(StoredBlocks.inMemory(), 0);
    }

    /** An empty list in these blocks, which the caller closes. */
    SortedPaths(StoredBlocks blocks, int detailBytes) {
        this.blocks = blocks;
        this.detailBytes = detailBytes;
    }

    /** Adds a path that sorts after all others, to a list without details. */
    void append(String path) {
        append(path, ByteBuffer.allocate(0));
    }

    /** Adds a path that sorts after all others. */
    void append(String path, ByteBuffer details) {
        if (size % BLOCK_PATHS == 0) {
            firstPaths.add(path);
        }
        byte[] bytes = path.getBytes(StandardCharsets.UTF_8);
        unfinished.append(Integer.BYTES).putInt(bytes.length);
        unfinished.write(bytes, 0, bytes.length);
        unfinished.append(detailBytes).put(details);
        open = null;
        if (++size % BLOCK_PATHS == 0) {
            blocks.add(unfinished.toByteArray());
            unfinished.resize(0);
        }
    }

    @Override
    public String get(int index) {
        return block(Objects.checkIndex(index, size) / BLOCK_PATHS).paths.get(index % BLOCK_PATHS);
    }

    @Override
    public int size() {
        return size;
    }

    ByteBuffer details(int index) {
        Block block = block(index / BLOCK_PATHS);
        return ByteBuffer.wrap(block.bytes, block.starts[index % BLOCK_PATHS], detailBytes);
    }

    /** As {@link Collections#binarySearch}: a path's index, or one less than minus the index that it would have. */
    int search(String path) {
        Block last = open;
        int found = last == null ? -1 : Collections.binarySearch(last.paths, path, PathSorter::compare);
        if (last != null && found >= 0) {
            return last.number * BLOCK_PATHS + found;
        }
        int number = Collections.binarySearch(firstPaths, path, PathSorter::compare);
        number = number >= 0 ? number : -number - 2;
        if (number < 0) {
            return -1;
        }
        found = Collections.binarySearch(block(number).paths, path, PathSorter::compare);
        return found >= 0 ? number * BLOCK_PATHS + found : found - number * BLOCK_PATHS;
    }

    private Block block(int number) {
        Block block = open;
        if (block == null || block.number != number) {
            byte[] bytes = number < size / BLOCK_PATHS ? blocks.get(number) : unfinished.toByteArray();
            List<String> paths = new ArrayList<>();
            int[] starts = new int[BLOCK_PATHS];
            for (ByteBuffer rest = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN); rest.hasRemaining(); ) {
                int length = rest.getInt();
                starts[paths.size()] = rest.position() + length;
                paths.add(new String(bytes, rest.position(), length, StandardCharsets.UTF_8));
                rest.position(rest.position() + length + detailBytes);
            }
            block = new Block(number, paths, bytes, starts);
            open = block;
        }
        return block;
    }
}
