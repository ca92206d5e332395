package dev.silt.hadoop;

import dev.silt.columnar.io.InputFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;

/**
 * A file that is read by ranges. Each read opens its own stream, since a shared one would serve one thread at a time.
 */
record HadoopInputFile(FileSystem files, Path path, long length) implements InputFile {
    @Override
    public String location() {
        return path.toString();
    }

    @Override
    public void read(long position, byte[] into, int offset, int count) throws IOException {
        try (FSDataInputStream in = FutureIO.awaitFuture(files.openFile(path)
                .optLong("fs.option.openfile.length", length)
                .opt("fs.option.openfile.read.policy", "random")
                .build())) {
            in.readFully(position, into, offset, count);
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(location());
        }
    }

    @Override
    public void close() {}
}
