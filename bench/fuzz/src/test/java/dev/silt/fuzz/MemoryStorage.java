package dev.silt.fuzz;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.read.BytesFile;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/** A table's files in memory. A copy is cheap, and no path that the fuzzer makes up can reach a real file. */
final class MemoryStorage implements Storage {
    static final SiltContext CONTEXT = SiltContext.defaults().withThreads(1).withExecutor(Runnable::run);

    final NavigableMap<String, byte[]> files = new ConcurrentSkipListMap<>();

    static MemoryStorage copyOf(Path folder) throws IOException {
        MemoryStorage storage = new MemoryStorage();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                storage.overwrite(folder.relativize(path).toString(), Files.readAllBytes(path));
            }
        }
        return storage;
    }

    MemoryStorage copy() {
        MemoryStorage copy = new MemoryStorage();
        copy.files.putAll(files);
        return copy;
    }

    DeltaTable table() {
        return Internals.table(this, CONTEXT);
    }

    @Override
    public String location() {
        return "memory://lake/table";
    }

    @Override
    public InputFile open(String path, long length) throws IOException {
        return new BytesFile(read(path));
    }

    @Override
    public byte[] read(String path) throws IOException {
        byte[] bytes = files.get(path);
        if (bytes == null) {
            throw new NoSuchFileException(location(path));
        }
        return bytes;
    }

    @Override
    public OutputFile create(String path) {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        return new OutputFile() {
            @Override
            public String location() {
                return path;
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                written.write(bytes, offset, length);
            }

            @Override
            public void finish() {
                overwrite(path, written.toByteArray());
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public OutputFile createAtomically(String path) {
        return create(path);
    }

    @Override
    public FileInfo putIfAbsent(String path, byte[] bytes) {
        return files.putIfAbsent(path, bytes) == null ? status(path) : null;
    }

    @Override
    public void overwrite(String path, byte[] bytes) {
        files.put(path, bytes);
    }

    @Override
    public FileInfo status(String path) {
        byte[] bytes = files.get(path);
        return bytes == null ? null : new FileInfo(path, bytes.length, 1, Integer.toString(Arrays.hashCode(bytes)));
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) {
        String prefix = folder.isEmpty() ? "" : folder + "/";
        return below(folder)
                .filter(file -> file.path().equals(prefix + file.name()))
                .filter(file -> file.name().compareTo(after) > 0)
                .iterator();
    }

    @Override
    public boolean listsFromName() {
        return true;
    }

    @Override
    public Iterator<FileInfo> listRecursively(String folder) {
        return below(folder).iterator();
    }

    private Stream<FileInfo> below(String folder) {
        return files.keySet().stream()
                .filter(path -> folder.isEmpty() || path.startsWith(folder + "/"))
                .map(this::status)
                .toList()
                .stream();
    }

    @Override
    public void delete(Collection<String> paths) {
        paths.forEach(files::remove);
    }
}
