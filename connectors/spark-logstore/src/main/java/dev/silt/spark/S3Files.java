package dev.silt.spark;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes an object through hadoop-aws, with {@code If-None-Match: *} unless it may be overwritten. */
final class S3Files {
    private static final String CONDITIONAL = "fs.option.create.conditional.overwrite";
    private static final int ATTEMPTS = 6;
    private static final long FIRST_PAUSE_MILLIS = 50;

    private S3Files() {}

    /** Returns false if the path is another writer's and may not be overwritten. */
    static boolean write(FileSystem files, Path path, byte[] bytes, boolean overwrite) throws IOException {
        if (overwrite) {
            try (OutputStream out = files.create(path, true)) {
                out.write(bytes);
            }
            return true;
        }
        if (!files.hasPathCapability(path, CONDITIONAL)) {
            throw new UnsupportedOperationException(
                    "Could not commit " + path + ": " + files.getClass().getName()
                            + " has no conditional put. ConditionalLogStore serves local disk, and S3 through hadoop-aws 3.4.2 or later"
                            + " with fs.s3a.create.conditional.enabled. Nothing was committed.");
        }
        // After an unclear reply, send the same bytes again until the path is taken. Checking for the file would not
        // do, since the first request may still be on its way.
        for (int attempt = 1; ; attempt++) {
            try {
                // If the path is taken, compare the bytes: it may be this writer's own earlier request. Reporting that
                // as a conflict would make Spark commit the same rows twice.
                return put(files, path, bytes) || holds(files, path, bytes);
            } catch (IOException e) {
                if (attempt == ATTEMPTS || e instanceof AccessDeniedException) {
                    throw e;
                }
                pause(FIRST_PAUSE_MILLIS << attempt);
            }
        }
    }

    private static boolean put(FileSystem files, Path path, byte[] bytes) throws IOException {
        FSDataOutputStreamBuilder<?, ?> file = files.createFile(path);
        try (OutputStream out = file.recursive().must(CONDITIONAL, true).build()) {
            out.write(bytes);
        } catch (IOException e) {
            // This class is not compiled against hadoop-aws, so its exception for a 412 is recognized by name.
            if (e instanceof FileAlreadyExistsException
                    || e.getClass().getSimpleName().equals("RemoteFileChangedException")) {
                return false;
            }
            throw e;
        }
        return true;
    }

    private static boolean holds(FileSystem files, Path path, byte[] bytes) throws IOException {
        if (files.getFileStatus(path).getLen() != bytes.length) {
            return false;
        }
        byte[] stored = new byte[bytes.length];
        try (FSDataInputStream in = files.open(path)) {
            in.readFully(stored);
        }
        return Arrays.equals(stored, bytes);
    }

    private static void pause(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while the outcome of a commit was not known.");
        }
    }
}
