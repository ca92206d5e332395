package dev.silt.table.log;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Passes every call on to a table's files. */
abstract class ForwardingStorage implements Storage {
    final Storage files;

    ForwardingStorage(Storage files) {
        this.files = files;
    }

    @Override
    public InputFile open(String path, long length) throws IOException {
        return files.open(path, length);
    }

    @Override
    public byte[] read(String path) throws IOException {
        return files.read(path);
    }

    @Override
    public OutputFile create(String path) throws IOException {
        return files.create(path);
    }

    @Override
    public OutputFile createAtomically(String path) throws IOException {
        return files.createAtomically(path);
    }

    @Override
    public @Nullable FileInfo putIfAbsent(String path, byte[] bytes) throws IOException {
        return files.putIfAbsent(path, bytes);
    }

    @Override
    public void overwrite(String path, byte[] bytes) throws IOException {
        files.overwrite(path, bytes);
    }

    @Override
    public @Nullable FileInfo status(String path) throws IOException {
        return files.status(path);
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) throws IOException {
        return files.list(folder, after);
    }

    @Override
    public String location() {
        return files.location();
    }

    @Override
    public boolean listsFromName() {
        return files.listsFromName();
    }

    @Override
    public int requestsAtOnce() {
        return files.requestsAtOnce();
    }

    @Override
    public int writeBufferBytes() {
        return files.writeBufferBytes();
    }

    @Override
    public Iterator<FileInfo> listRecursively(String folder) throws IOException {
        return files.listRecursively(folder);
    }

    @Override
    public void walk(String folder, Consumer<FileInfo> out) throws IOException {
        files.walk(folder, out);
    }

    @Override
    public void delete(Collection<String> paths) throws IOException {
        files.delete(paths);
    }

    @Override
    public void removeEmptyFolders(Predicate<FileInfo> removable) throws IOException {
        files.removeEmptyFolders(removable);
    }
}
