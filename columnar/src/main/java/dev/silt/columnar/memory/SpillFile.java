package dev.silt.columnar.memory;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** A temporary file of blocks. The system removes it when it is closed, or if the process dies. */
public final class SpillFile implements AutoCloseable {
    /** Requests are split to this size, because a channel caches a native buffer as large as its thread's largest. */
    private static final int STEP_BYTES = 1 << 20;

    private final Path folder;
    private final FileChannel channel;
    private final AtomicLong size = new AtomicLong();

    public SpillFile(Path folder) {
        this.folder = folder;
        try {
            Files.createDirectories(folder);
            channel = FileChannel.open(
                    Files.createTempFile(folder, "silt-", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure("write", e);
        }
    }

    /** Appends bytes and returns their position. */
    public long append(byte[] bytes) {
        return append(bytes, bytes.length);
    }

    /** Appends the first bytes of an array and returns their position. Any thread may call it. */
    public long append(byte[] bytes, int length) {
        long position = size.getAndAdd(length);
        try {
            for (int done = 0; done < length; ) {
                done += channel.write(
                        ByteBuffer.wrap(bytes, done, Math.min(length - done, STEP_BYTES)), position + done);
            }
        } catch (IOException e) {
            throw failure("write", e);
        }
        return position;
    }

    /** Reads bytes that were appended. Any thread may call it. */
    public byte[] read(long position, int length) {
        byte[] bytes = new byte[length];
        read(position, bytes, 0, length);
        return bytes;
    }

    /** Reads bytes that were appended into an array, at offset {@code at}. */
    public void read(long position, byte[] into, int at, int length) {
        try {
            for (int done = 0; done < length; ) {
                int count = channel.read(
                        ByteBuffer.wrap(into, at + done, Math.min(length - done, STEP_BYTES)), position + done);
                if (count < 0) {
                    throw new EOFException("a file there was cut short");
                }
                done += count;
            }
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // Its rows are no longer needed, and a merge closes it after its commit, which nothing may then fail.
            LoggerFactory.getLogger(SpillFile.class).warn("Could not close a spill file in {}.", folder, e);
        }
    }

    private SiltException failure(String verb, IOException cause) {
        return StorageException.of(
                verb + " a temporary file in the spill folder " + folder
                        + ", which takes the rows that exceed the memory budget",
                cause);
    }
}
