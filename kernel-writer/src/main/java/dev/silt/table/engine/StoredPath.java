package dev.silt.table.engine;

import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Arrays;

/** A path from Kernel, resolved to a storage and a path within it. */
public record StoredPath(Storage storage, String path) {
    /**
     * The file's status. A missing file throws {@link FileNotFoundException}, the only type that Kernel recognizes for
     * it.
     */
    FileInfo require() throws IOException {
        FileInfo file = storage.status(path);
        if (file == null) {
            throw notFound();
        }
        return file;
    }

    FileNotFoundException notFound() {
        return new FileNotFoundException(storage.location(path) + " is missing");
    }

    void requireAbsent() throws IOException {
        if (storage.status(path) != null) {
            throw new FileAlreadyExistsException(storage.location(path));
        }
    }

    /** Writes the whole file in one atomic step. Without {@code overwrite}, only one of many writers succeeds. */
    void write(byte[] bytes, boolean overwrite) throws IOException {
        if (overwrite) {
            storage.overwrite(path, bytes);
        } else if (storage.putIfAbsent(path, bytes) == null && !Arrays.equals(storage.read(path), bytes)) {
            // An existing file with the same bytes counts as success: it is from an earlier attempt whose reply was
            // lost.
            throw new FileAlreadyExistsException(storage.location(path));
        }
    }
}
