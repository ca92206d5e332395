package dev.silt.spark;

import io.delta.storage.HadoopFileSystemLogStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Makes Spark's commits atomic against other processes: a conditional put on S3, and a hard link on local disk. Delta's own log
 * stores for those look for the file and then write it, and so can replace a commit that another writer made in between.
 *
 * <pre>
 * spark.delta.logStore.s3a.impl   dev.silt.spark.ConditionalLogStore
 * spark.delta.logStore.file.impl  dev.silt.spark.ConditionalLogStore
 * </pre>
 */
public final class ConditionalLogStore extends HadoopFileSystemLogStore {
    /** Creates the log store. Delta calls this by reflection. */
    public ConditionalLogStore(Configuration configuration) {
        super(configuration);
    }

    /**
     * Writes a whole file in one atomic step.
     *
     * @throws FileAlreadyExistsException if {@code overwrite} is false and another writer has the path
     * @throws UnsupportedOperationException if the file system has no conditional put; nothing was written
     * @throws IOException if the store failed; the file may have been written
     */
    @Override
    public void write(Path path, Iterator<String> lines, Boolean overwrite, Configuration configuration)
            throws IOException {
        FileSystem files = path.getFileSystem(configuration);
        Path file = files.makeQualified(path);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (lines.hasNext()) {
            bytes.write((lines.next() + "\n").getBytes(StandardCharsets.UTF_8));
        }
        boolean written = isLocal(files)
                ? LocalFiles.write(file, bytes.toByteArray(), overwrite)
                : S3Files.write(files, file, bytes.toByteArray(), overwrite);
        if (!written) {
            throw new FileAlreadyExistsException(file.toString());
        }
    }

    /** True on local disk, where Spark must then write each checkpoint under another name and rename it. */
    @Override
    public Boolean isPartialWriteVisible(Path path, Configuration configuration) throws IOException {
        return isLocal(path.getFileSystem(configuration));
    }

    private static boolean isLocal(FileSystem files) {
        return "file".equals(files.getUri().getScheme());
    }
}
