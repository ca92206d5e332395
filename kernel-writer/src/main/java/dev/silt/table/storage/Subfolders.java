package dev.silt.table.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the folders directly in a folder. */
public final class Subfolders {
    private Subfolders() {}

    /**
     * Their names, in no order. Only local disk can list folders, so elsewhere this goes through every file below them.
     */
    public static Set<String> of(Storage storage, String folder) throws IOException {
        try {
            return storage instanceof LocalStorage
                    ? onDisk(Path.of(storage.location(folder)))
                    : ofFiles(storage, folder);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private static Set<String> onDisk(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isDirectory)
                    .map(entry -> entry.getFileName().toString())
                    .collect(Collectors.toSet());
        } catch (NoSuchFileException | NotDirectoryException missing) {
            return Set.of();
        }
    }

    private static Set<String> ofFiles(Storage storage, String folder) throws IOException {
        Set<String> names = new HashSet<>();
        int start = folder.isEmpty() ? 0 : folder.length() + 1;
        storage.walk(folder, file -> {
            int end = file.path().indexOf('/', start);
            if (end > 0) {
                names.add(file.path().substring(start, end));
            }
        });
        return names;
    }
}
