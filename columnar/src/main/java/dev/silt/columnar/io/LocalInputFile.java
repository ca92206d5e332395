package dev.silt.columnar.io;

import dev.silt.columnar.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file on local disk. */
public final class LocalInputFile implements InputFile {
    // Transfers are split to this size, because a channel caches a native buffer as large as its thread's largest one.
    static final int TRANSFER_BYTES = 256 << 10;

    private final Path path;
    private final FileChannel channel;

    public LocalInputFile(Path path) throws IOException {
        this.path = path;
        this.channel = FileChannel.open(path);
    }

    @Override
    public String location() {
        return path.toString();
    }

    @Override
    public long length() throws IOException {
        return channel.size();
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int count = channel.read(
                    ByteBuffer.wrap(into, offset + done, Math.min(length - done, TRANSFER_BYTES)), position + done);
            if (count < 0) {
                throw new EOFException("the file ends at byte " + channel.size());
            }
            done += count;
        }
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw StorageException.of("close " + path, e);
        }
    }
}
