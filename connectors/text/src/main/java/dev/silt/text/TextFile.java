package dev.silt.text;

import dev.silt.columnar.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file or stream of text, as the user named it. */
record TextFile(String name, @Nullable Path path, @Nullable InputStream stream) {
    static TextFile of(Path path) {
        return new TextFile(path.toString(), path, null);
    }

    static TextFile of(InputStream stream, String name) {
        return new TextFile(name, null, stream);
    }

    /** The size in bytes, or -1 for a stream or pipe, which can be read only once. */
    long size() {
        try {
            return path == null || (Files.exists(path) && !Files.isRegularFile(path)) ? -1 : Files.size(path);
        } catch (IOException e) {
            throw StorageException.of("read " + name, e);
        }
    }

    /** The bytes as they are stored. */
    InputStream open() throws IOException {
        return path == null ? Objects.requireNonNull(stream) : Files.newInputStream(path);
    }
}
