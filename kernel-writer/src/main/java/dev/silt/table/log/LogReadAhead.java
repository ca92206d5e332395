package dev.silt.table.log;

import dev.silt.columnar.task.Workers;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Reads small files that are wanted in a known order, many at once where the store is remote. For one thread. */
final class LogReadAhead {
    private static final long MOST_BYTES = 8 << 20;

    private final Storage storage;
    private final Deque<FileInfo> expected = new ArrayDeque<>();
    private final Map<String, byte[]> fetched = new ConcurrentHashMap<>();

    LogReadAhead(Storage storage, List<FileInfo> order) {
        this.storage = storage;
        if (storage.requestsAtOnce() > 1 && order.size() > 1) {
            for (FileInfo file : order) {
                if (file.size() < StoredCommit.LARGE_BYTES) {
                    expected.add(file);
                }
            }
        }
    }

    byte[] read(String path) throws IOException {
        if (!expected.isEmpty() && expected.element().path().equals(path)) {
            fetchNext();
        }
        byte[] bytes = fetched.remove(path);
        return bytes == null ? storage.read(path) : bytes;
    }

    private void fetchNext() throws IOException {
        List<String> paths = new ArrayList<>();
        for (long bytes = 0; !expected.isEmpty() && bytes < MOST_BYTES; ) {
            bytes += expected.element().size();
            paths.add(expected.remove().path());
        }
        try (Workers workers = new Workers(Workers.sharedExecutor(), storage.requestsAtOnce(), () -> false)) {
            workers.forEach(paths.size(), index -> {
                try {
                    fetched.put(paths.get(index), storage.read(paths.get(index)));
                } catch (NoSuchFileException cleanedUp) {
                    // Reading this file fails later, and only if the reader gets as far as it.
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }
}
