package dev.silt.hadoop;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.storage.ConditionalPutCheck;
import dev.silt.table.storage.NotWrittenException;
import java.io.IOException;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Atomic put-if-absent, by a rename on HDFS and by a conditional put on S3A. Hadoop's plain {@code create} is not
 * enough, since it may check for the file and write it in two steps.
 */
final class AtomicCreate {
    private static final String CONDITIONAL = "fs.option.create.conditional.overwrite";

    /** The schemes whose rename is atomic, and fails if the target exists. */
    private static final Set<String> RENAMING = Set.of("hdfs", "webhdfs", "swebhdfs");

    final ConditionalPutCheck check = new ConditionalPutCheck();

    private final FileSystem files;

    AtomicCreate(FileSystem files) {
        this.files = files;
    }

    boolean renames() {
        return RENAMING.contains(files.getUri().getScheme());
    }

    /** Refuses a file system on which Silt could not commit. */
    void require(Path path) throws IOException {
        if (!renames() && !files.hasPathCapability(path, CONDITIONAL)) {
            throw new UnsupportedFeatureException(
                    "Silt only reads tables on this " + files.getUri().getScheme()
                            + ":// file system, because it cannot commit atomically there. It writes to HDFS, and to s3a:// from"
                            + " hadoop-aws 3.4.2 on, with fs.s3a.create.conditional.enabled.");
        }
    }

    /** Returns false if the path is taken. */
    boolean put(Path path, byte[] bytes) throws IOException {
        if (renames()) {
            return putByRename(path, bytes);
        }
        FSDataOutputStreamBuilder<?, ?> file = files.createFile(path);
        try (FSDataOutputStream out = file.recursive().must(CONDITIONAL, true).build()) {
            out.write(bytes);
        } catch (IOException e) {
            // hadoop-aws may not be on the class path, so its exception for a 412 is recognized by name.
            if (e.getClass().getSimpleName().equals("RemoteFileChangedException")
                    || e instanceof FileAlreadyExistsException) {
                return false;
            }
            throw e;
        }
        return true;
    }

    static Path temporary(Path path) {
        return new Path(path.getParent(), "." + UUID.randomUUID() + ".tmp");
    }

    private boolean putByRename(Path path, byte[] bytes) throws IOException {
        Path temporary = temporary(path);
        try (FSDataOutputStream out = files.create(temporary, false)) {
            out.write(bytes);
            out.hsync();
        } catch (IOException e) {
            throw new NotWrittenException(HadoopErrors.explain(e));
        }
        if (files.rename(temporary, path)) {
            return true;
        }
        files.delete(temporary, false);
        return false;
    }
}
