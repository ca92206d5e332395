package dev.silt.columnar.io;

import dev.silt.columnar.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A new file on local disk, in a folder that exists. Finishing it syncs the file, but not the folder. */
public final class LocalOutputFile implements OutputFile {
    private final Path path;
    private final FileChannel channel;
    private boolean finished;

    public LocalOutputFile(Path path) throws IOException {
        this.path = path;
        this.channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    @Override
    public String location() {
        return path.toString();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            done += channel.write(
                    ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, LocalInputFile.TRANSFER_BYTES)));
        }
    }

    @Override
    public void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public void finish() throws IOException {
        channel.force(true);
        channel.close();
        finished = true;
    }

    @Override
    public void close() {
        if (finished) {
            return;
        }
        try (channel) {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw StorageException.of("remove the unfinished file " + path, e);
        }
    }
}
