package dev.silt.columnar.sort;

import com.github.luben.zstd.Zstd;
import dev.silt.columnar.memory.SpillFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store of numbered blocks of bytes. The first megabyte is kept uncompressed and the rest is compressed. Blocks that
 * exceed the memory limit go to a spill file. One thread adds blocks, and afterwards any thread may read them.
 */
public final class StoredBlocks implements AutoCloseable {
    private static final int UNCOMPRESSED_BYTES = 1 << 20;
    private static final int LEVEL = 1;

    private final long memory;
    private final Supplier<Path> spillFolder;
    private final List<Block> blocks = new ArrayList<>();
    private long heldBytes;
    private @Nullable SpillFile file;

    /** A block's bytes are in {@code held}, or if that is null, at {@code position} in the spill file. */
    private record Block(byte @Nullable [] held, long position, int length, boolean compressed) {}

    /** Holds at most {@code memory} bytes, and asks for the folder only once it needs a file. */
    public StoredBlocks(long memory, Supplier<Path> spillFolder) {
        this.memory = memory;
        this.spillFolder = spillFolder;
    }

    /** Blocks that never go to disk, and so need not be closed. */
    public static StoredBlocks inMemory() {
        return new StoredBlocks(Long.MAX_VALUE, () -> Path.of(""));
    }

    /** Adds a block, which the caller must not change afterwards, and returns its number. */
    public int add(byte[] block) {
        boolean compresses = heldBytes + block.length > Math.min(memory, UNCOMPRESSED_BYTES);
        byte[] bytes = compresses ? Zstd.compress(block, LEVEL) : block;
        if (heldBytes + bytes.length <= memory) {
            heldBytes += bytes.length;
            blocks.add(new Block(bytes, 0, bytes.length, compresses));
        } else {
            if (file == null) {
                file = new SpillFile(spillFolder.get());
            }
            blocks.add(new Block(null, file.append(bytes), bytes.length, compresses));
        }
        return blocks.size() - 1;
    }

    /** The bytes of a block, which the caller must not change. */
    public byte[] get(int number) {
        Block block = blocks.get(number);
        byte[] bytes =
                block.held != null ? block.held : Objects.requireNonNull(file).read(block.position, block.length);
        return block.compressed ? Zstd.decompress(bytes, (int) Zstd.getFrameContentSize(bytes)) : bytes;
    }

    /** Forgets all blocks, and removes the spill file. More can be added afterwards. */
    @Override
    public void close() {
        blocks.clear();
        heldBytes = 0;
        SpillFile open = file;
        file = null;
        if (open != null) {
            open.close();
        }
    }
}
