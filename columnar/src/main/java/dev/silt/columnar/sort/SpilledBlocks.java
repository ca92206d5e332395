package dev.silt.columnar.sort;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.BytePool;
import dev.silt.columnar.memory.Recycler;
import dev.silt.columnar.memory.SpillFile;
import io.delta.kernel.types.StructType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Writes blocks of rows to a spill file, from any number of threads. It compresses them only while that pays: for values
 * such as hashes and compressed payloads, the codec would take much of a spill's time and save nothing.
 */
final class SpilledBlocks {
    /** A block that keeps more than this share of its size is not worth compressing. */
    private static final double MOST_COMPRESSED_SHARE = 0.85;

    /** After such a block, this many are written as they are before compression is tried again. */
    private static final int BLOCKS_BETWEEN_TRIALS = 31;

    private static final int MOST_RECYCLED_BYTES = 1 << 20;
    private static final Recycler<ByteSink> BUFFERS = new Recycler<>(ByteSink::new);

    private final StructType schema;
    private final SpillFile file;
    private final AtomicInteger blocksUntilTrial = new AtomicInteger();

    SpilledBlocks(StructType schema, SpillFile file) {
        this.schema = schema;
        this.file = file;
    }

    /** Writes a block, and returns what reads it back. */
    Supplier<Slice> write(RowSpan rows) {
        ByteSink plain = BUFFERS.take(true);
        plain.resize(0);
        BlockFormat.write(rows, plain);
        Supplier<Slice> block = blocksUntilTrial.getAndDecrement() > 0 ? writePlain(plain) : writeCompressed(plain);
        if (plain.array().length <= MOST_RECYCLED_BYTES) {
            BUFFERS.give(plain);
        }
        return block;
    }

    private Supplier<Slice> writeCompressed(ByteSink plain) {
        byte[] block = BlockFormat.compress(plain);
        int length = block.length;
        blocksUntilTrial.set(length > MOST_COMPRESSED_SHARE * plain.size() ? BLOCKS_BETWEEN_TRIALS : 0);
        long position = file.append(block);
        return () -> Slice.of(BlockFormat.read(schema, file.read(position, length)));
    }

    private Supplier<Slice> writePlain(ByteSink plain) {
        int length = plain.size();
        long position = file.append(plain.array(), length);
        return () -> readPlain(position, length);
    }

    private Slice readPlain(long position, int length) {
        byte[] bytes = BytePool.take(length);
        file.read(position, bytes, 0, length);
        Slice rows = Slice.of(
                BlockFormat.read(schema, ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN)));
        BytePool.give(bytes);
        return rows;
    }
}
