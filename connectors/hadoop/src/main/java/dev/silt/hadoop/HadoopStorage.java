package dev.silt.hadoop;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.NotWrittenException;
import dev.silt.table.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.jspecify.annotations.Nullable;

/** A table on a Hadoop file system. */
final class HadoopStorage implements Storage {
    private static final int REQUESTS_AT_ONCE = 32;

    private final FileSystem files;
    private final AtomicCreate atomicCreate;
    private final BucketLocation root;

    HadoopStorage(FileSystem files, AtomicCreate atomicCreate, BucketLocation root) {
        this.files = files;
        this.atomicCreate = atomicCreate;
        this.root = root;
    }

    static Path path(BucketLocation location) {
        return new Path(
                location.scheme(), location.bucket().isEmpty() ? null : location.bucket(), "/" + location.key());
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public InputFile open(String path, long length) {
        return new HadoopInputFile(files, anywhere(path), length);
    }

    @Override
    public byte[] read(String path) throws IOException {
        try (InputStream in = HadoopErrors.explained(() -> files.open(anywhere(path)))) {
            return in.readAllBytes();
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(location(path));
        }
    }

    @Override
    public OutputFile create(String path) throws IOException {
        Path file = writable(path);
        return HadoopErrors.explained(() -> new HadoopOutputFile(files, file, file));
    }

    @Override
    public OutputFile createAtomically(String path) throws IOException {
        Path file = writable(path);
        return new HadoopOutputFile(files, atomicCreate.renames() ? AtomicCreate.temporary(file) : file, file);
    }

    @Override
    public @Nullable FileInfo putIfAbsent(String path, byte[] bytes) throws IOException {
        try {
            writable(path);
        } catch (UnsupportedFeatureException e) {
            throw new NotWrittenException(
                    new ServiceFailure(ServiceFailure.Kind.REFUSED, String.valueOf(e.getMessage()), e));
        }
        atomicCreate.check.require(this, path, this::put);
        return put(path, bytes);
    }

    @Override
    public void overwrite(String path, byte[] bytes) throws IOException {
        try (OutputFile file = createAtomically(path)) {
            file.write(bytes, 0, bytes.length);
            file.finish();
        }
    }

    @Override
    public @Nullable FileInfo status(String path) throws IOException {
        try {
            FileStatus status = HadoopErrors.explained(() -> files.getFileStatus(anywhere(path)));
            return status.isFile() ? info(path, status) : null;
        } catch (FileNotFoundException missing) {
            return null;
        }
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) throws IOException {
        return find(folder, false).stream()
                .filter(file -> file.name().compareTo(after) > 0)
                .sorted(Comparator.comparing(FileInfo::path))
                .iterator();
    }

    @Override
    public boolean listsFromName() {
        return false;
    }

    @Override
    public int requestsAtOnce() {
        return REQUESTS_AT_ONCE;
    }

    @Override
    public Iterator<FileInfo> listRecursively(String folder) throws IOException {
        return find(folder, true).iterator();
    }

    @Override
    public void walk(String folder, Consumer<FileInfo> found) throws IOException {
        find(folder, true, found);
    }

    @Override
    public void delete(Collection<String> paths) throws IOException {
        for (String path : paths) {
            HadoopErrors.explained(() -> files.delete(writable(path), false));
        }
    }

    private @Nullable FileInfo put(String path, byte[] bytes) throws IOException {
        Path file = writable(path);
        return atomicCreate.put(file, bytes) ? info(path, files.getFileStatus(file)) : null;
    }

    private List<FileInfo> find(String folder, boolean recursive) throws IOException {
        List<FileInfo> found = new ArrayList<>();
        find(folder, recursive, found::add);
        return found;
    }

    private void find(String folder, boolean recursive, Consumer<FileInfo> found) throws IOException {
        Path start = path(root.anywhere(folder));
        RemoteIterator<? extends FileStatus> entries;
        try {
            entries = HadoopErrors.explained(
                    () -> recursive ? files.listFiles(start, true) : files.listStatusIterator(start));
        } catch (FileNotFoundException missing) {
            return;
        }
        while (HadoopErrors.explained(entries::hasNext)) {
            FileStatus entry = entries.next();
            String name = entry.getPath().toUri().getPath();
            if (entry.isFile() && name.startsWith("/" + root.prefix())) {
                found.accept(info(name.substring(1 + root.prefix().length()), entry));
            }
        }
    }

    private Path anywhere(String path) {
        BucketLocation file = root.anywhere(path);
        if (!file.isOnStoreOf(root) || !file.bucket().equals(root.bucket())) {
            throw new InvalidCallException(path + " is not on the file system of " + root + ".");
        }
        return path(new BucketLocation(root.scheme(), root.bucket(), file.key()));
    }

    private Path writable(String path) throws IOException {
        Path file = anywhere(root.inside(path).toString());
        atomicCreate.require(file);
        return file;
    }

    private static FileInfo info(String path, FileStatus status) {
        String tag = status instanceof EtagSource source && source.getEtag() != null
                ? source.getEtag()
                : status.getLen() + " " + status.getModificationTime();
        return new FileInfo(path, status.getLen(), status.getModificationTime(), tag);
    }
}
