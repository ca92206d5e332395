package dev.silt.table.storage;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.credentials.CredentialSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The files of one table. Safe for many threads.
 *
 * <p>A path is plain text, never URI-encoded, with {@code /} between its parts, and is relative to the table's folder.
 * Reads also take the absolute locations that {@link FilePaths#decode} returns. Folders come and go with their files. A
 * file that is missing gives {@link java.nio.file.NoSuchFileException}.
 */
public interface Storage {
    /** The storage of the table at a local path or a URI, which need not exist yet. */
    static Storage at(String location, Map<String, String> options) {
        return at(location, options, null);
    }

    /** Like {@link #at(String, Map)}, with a source of short-lived credentials. Local disk ignores it. */
    static Storage at(String location, Map<String, String> options, @Nullable CredentialSource credentials) {
        return Providers.open(location, options, credentials);
    }

    static Storage at(String location) {
        return at(location, Map.of());
    }

    /** The table's folder without a final slash: an absolute local path, or a URI such as {@code s3://lake/events}. */
    String location();

    /** The full name of a file, for messages. */
    default String location(String path) {
        return FilePaths.isAbsolute(path) ? path : location() + "/" + path;
    }

    /**
     * Opens a file of known length for ranged reads. It makes no request, so a missing file may fail only when read.
     */
    InputFile open(String path, long length) throws IOException;

    /** Reads a whole file in one request. */
    byte[] read(String path) throws IOException;

    /** Starts a file under a name that nobody else uses. Once finished it is durable, and so are its folders. */
    OutputFile create(String path) throws IOException;

    /** Like {@link #create}, but nobody sees the file until it is finished. It may then replace one of that name. */
    OutputFile createAtomically(String path) throws IOException;

    /**
     * Writes a whole, durable file in one atomic step, unless the path is taken.
     *
     * @return the new file, or null if the path is taken
     * @throws NotWrittenException if it is certain that this call wrote nothing
     * @throws IOException if the file may have been written, or may yet be
     */
    @Nullable
    FileInfo putIfAbsent(String path, byte[] bytes) throws IOException;

    /** Writes or replaces a whole file in one atomic step. It is for hints: a power cut may leave it old or empty. */
    void overwrite(String path, byte[] bytes) throws IOException;

    /** The file at a path, or null if there is none. */
    @Nullable
    FileInfo status(String path) throws IOException;

    /**
     * The files directly in a folder whose names sort after {@code after}, in that order. A missing folder has none.
     * The iterator may throw {@link UncheckedIOException}.
     */
    Iterator<FileInfo> list(String folder, String after) throws IOException;

    /** Whether {@link #list} can start at a name, as on an object store, instead of reading the whole folder. */
    boolean listsFromName();

    /** How many requests are worth overlapping. Above 1, a request mostly waits for a network and needs no core. */
    default int requestsAtOnce() {
        return 1;
    }

    /** The bytes of heap that an unfinished output file may use as a buffer. */
    default int writeBufferBytes() {
        return 0;
    }

    /** Every file at any depth in a folder ("" for the table's own), in no order. Links are left out, not followed. */
    Iterator<FileInfo> listRecursively(String folder) throws IOException;

    /**
     * Passes on the files of {@link #listRecursively}, and holds few at a time. It may throw
     * {@link UncheckedIOException}. A store must override it if its iterator holds them all.
     */
    default void walk(String folder, Consumer<FileInfo> files) throws IOException {
        listRecursively(folder).forEachRemaining(files);
    }

    /**
     * Deletes files inside the table's folder, in the given order. One that is already missing is no error. A store
     * that {@link #listsFromName} may delete in batches, and keep the order only between them.
     */
    void delete(Collection<String> paths) throws IOException;

    /** Removes the empty folders inside the table's that pass a test, on a store that has folders. */
    default void removeEmptyFolders(Predicate<FileInfo> removable) throws IOException {}
}
