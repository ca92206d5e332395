package dev.silt.table.storage.object;

import dev.silt.columnar.ServiceFailure;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one kind of object store. Safe for many threads.
 *
 * <p>Each method makes one attempt, and {@link ObjectStorage} repeats it. A missing object gives
 * {@link java.nio.file.NoSuchFileException}, and any other failure a {@link ServiceFailure}. The path of a
 * {@link FileInfo} is the object's whole key, and its tag is the same from a put, a listing and {@link #status}.
 */
public interface ObjectClient {
    /**
     * What to list.
     *
     * @param after only the objects whose keys sort after this one are needed; all of them if it is empty
     * @param recursive whether the objects in subfolders are needed
     * @param token from the page before, or null for the first
     */
    record Query(
            BucketLocation folder,
            String after,
            boolean recursive,
            int pageSize,
            @Nullable String token) {}

    /**
     * One page of a listing. It may hold more than the query needs, and may be empty though another follows.
     *
     * @param folders the folders that are objects of their own, on a store that has such
     * @param next the token of the next page; null or empty after the last
     */
    record Page(
            List<FileInfo> files,
            List<FileInfo> folders,
            @Nullable String next) {}

    /** An object that is sent in parts, and that nobody sees before the last one. */
    interface Upload {
        /** Whether a part can be sent only after the one before it has arrived. */
        default boolean isSequential() {
            return false;
        }

        /** Sends a part, and returns what {@link #complete} needs to know of it. The first has the number 1. */
        String send(int number, long position, Body part, boolean last) throws IOException;

        /** Makes the object visible. It throws {@code NoSuchFileException} if the store no longer knows the parts. */
        void complete(List<String> parts) throws IOException;

        /** Discards the parts. */
        void abort() throws IOException;
    }

    /** Whether a location, which a table's log may name, is on this store. */
    boolean reaches(BucketLocation file);

    /** Whether the server is the cloud's own, and so is known to enforce the condition of a put. */
    boolean isVendorsOwn();

    /** The most keys that {@link #delete} takes. */
    int keysPerDelete();

    /** Reads a whole object. */
    byte[] read(BucketLocation file) throws IOException;

    /** Reads a range, and returns how many of its bytes the object has. Unless that is all, it need copy none. */
    long read(BucketLocation file, long position, byte[] into, int offset, int length) throws IOException;

    /** Describes an object. A folder counts as missing. */
    FileInfo status(BucketLocation file) throws IOException;

    /**
     * Writes or replaces an object.
     *
     * @param data whether it is a data file, which may take another storage class than the log
     */
    void put(BucketLocation file, Body body, boolean data) throws IOException;

    /** Writes an object in one atomic step and returns its tag, or null if its key is taken. */
    @Nullable
    String putIfAbsent(BucketLocation file, Body body) throws IOException;

    /** Starts an object that is too large for {@link #put}. */
    Upload startUpload(BucketLocation file, boolean data) throws IOException;

    /** Lists one page. The objects directly in one folder come in the order of their keys. */
    Page list(Query query) throws IOException;

    /** Deletes objects from the table's bucket, and returns the keys that failed. A missing object is no failure. */
    Map<String, ServiceFailure> delete(BucketLocation table, List<String> keys) throws IOException;

    /** Deletes one of a page's folders, unless it is no longer empty. */
    default void deleteFolder(BucketLocation folder) throws IOException {}
}
