package dev.silt.table.storage;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.io.OutputFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table on local disk. Put-if-absent is a hard link, which the file system makes atomic between processes. */
final class LocalStorage implements Storage {
    private static final int LONGEST_NAME = 255;

    private final LocalFolders folders;

    LocalStorage(String location) {
        folders = new LocalFolders(location);
    }

    @Override
    public String location() {
        return folders.root().toString();
    }

    @Override
    public InputFile open(String path, long length) throws IOException {
        return new LocalInputFile(folders.anywhere(path));
    }

    @Override
    public byte[] read(String path) throws IOException {
        return Files.readAllBytes(folders.anywhere(path));
    }

    @Override
    public OutputFile create(String path) throws IOException {
        Path file = folders.inside(path);
        return new NewFile(file, file);
    }

    @Override
    public OutputFile createAtomically(String path) throws IOException {
        Path file = folders.inside(path);
        return new NewFile(temporary(file), file);
    }

    @Override
    public @Nullable FileInfo putIfAbsent(String path, byte[] bytes) throws IOException {
        Path file = folders.inside(path);
        Path temporary = temporary(file);
        FileInfo written;
        try (OutputFile out = folders.create(temporary)) {
            out.write(bytes, 0, bytes.length);
            // Time travel uses this time, and the file system's own timestamp can be milliseconds early.
            Files.setLastModifiedTime(temporary, FileTime.from(Instant.now()));
            out.finish();
            written = info(path, Files.readAttributes(temporary, BasicFileAttributes.class));
            if (!link(file, temporary)) {
                written = null;
            }
        } catch (IOException e) {
            discard(temporary);
            throw new NotWrittenException(e);
        } finally {
            deleteQuietly(temporary);
        }
        // Sync even if the path was taken: the file may be this writer's own, from an attempt whose sync failed.
        LocalFolders.sync(LocalFolders.parent(file));
        return written;
    }

    @Override
    public void overwrite(String path, byte[] bytes) throws IOException {
        Path file = folders.inside(path);
        Path temporary = temporary(file);
        try {
            try {
                Files.write(temporary, bytes);
            } catch (NoSuchFileException noFolder) {
                Files.createDirectories(LocalFolders.parent(file));
                Files.write(temporary, bytes);
            }
            deleteHadoopChecksum(file);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            discard(temporary);
            throw e;
        }
    }

    @Override
    public @Nullable FileInfo status(String path) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(folders.anywhere(path), BasicFileAttributes.class);
            return attributes.isRegularFile() ? info(path, attributes) : null;
        } catch (FileSystemException e) {
            if (e instanceof NoSuchFileException || Files.isRegularFile(folders.root())) {
                return null;
            }
            throw e;
        }
    }

    /**
     * Whether anything exists at a path. For a missing file it is far quicker than {@link #status}, which catches an
     * exception.
     */
    boolean isSeen(String path) {
        return folders.anywhere(path).toFile().exists();
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) throws IOException {
        List<String> paths = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folders.anywhere(folder))) {
            for (Path entry : entries) {
                if (entry.getFileName().toString().compareTo(after) > 0) {
                    paths.add(folders.relative(entry));
                }
            }
        } catch (NoSuchFileException | NotDirectoryException missing) {
            return Collections.emptyIterator();
        }
        Collections.sort(paths);
        List<FileInfo> files = new ArrayList<>(paths.size());
        for (String path : paths) {
            FileInfo file = status(path);
            if (file != null) {
                files.add(file);
            }
        }
        return files.iterator();
    }

    @Override
    public boolean listsFromName() {
        return false;
    }

    @Override
    public Iterator<FileInfo> listRecursively(String folder) throws IOException {
        List<FileInfo> files = new ArrayList<>();
        walk(folder, files::add);
        return files.iterator();
    }

    @Override
    public void walk(String folder, Consumer<FileInfo> files) throws IOException {
        // The table's folder may be a symbolic link, which the walk follows only with the "." appended.
        Path start = folder.isEmpty() ? folders.root().resolve(".") : folders.inside(folder);
        Files.walkFileTree(start, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()) {
                    files.accept(info(folders.relative(file.normalize()), attributes));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                return failure instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(file, failure);
            }
        });
    }

    @Override
    public void delete(Collection<String> paths) throws IOException {
        for (String path : paths) {
            Path file = folders.inside(path);
            if (!Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS) && Files.deleteIfExists(file)) {
                deleteHadoopChecksum(file);
                folders.removeEmptyAbove(file);
            }
        }
    }

    @Override
    public void removeEmptyFolders(Predicate<FileInfo> removable) throws IOException {
        folders.removeEmpty(folders.root(), (folder, attributes) -> removable.test(info(folder, attributes)));
    }

    // Spark writes a Hadoop .crc file beside each local file, and refuses a file that no longer matches it.
    private static void deleteHadoopChecksum(Path file) throws IOException {
        String name = "." + file.getFileName() + ".crc";
        if (LocalFolders.isAscii(name) && name.length() <= LONGEST_NAME) {
            Files.deleteIfExists(file.resolveSibling(name));
        }
    }

    private static boolean link(Path file, Path existing) throws IOException {
        try {
            Files.createLink(file, existing);
            return true;
        } catch (FileAlreadyExistsException taken) {
            // Over NFS, a retransmitted request reports that the link exists, although this call made it.
            return Files.isSameFile(file, existing);
        } catch (FileSystemException e) {
            if (e.getReason() == null) {
                throw e;
            }
            throw new IOException("the hard link that makes a commit atomic was refused (" + e.getReason() + ")", e);
        }
    }

    private void discard(Path temporary) {
        deleteQuietly(temporary);
        folders.removeEmptyAbove(temporary);
    }

    private static void deleteQuietly(Path temporary) {
        try {
            Files.deleteIfExists(temporary);
        } catch (IOException ignored) {
            // Every reader ignores the hidden file, and the outcome of the write matters more than it does.
        }
    }

    private static Path temporary(Path file) {
        return file.resolveSibling(
                "." + file.getFileName() + "." + Long.toHexString(Entropy.RANDOM.nextLong()) + ".tmp");
    }

    private static FileInfo info(String path, BasicFileAttributes attributes) {
        Instant modified = attributes.lastModifiedTime().toInstant();
        String tag = attributes.fileKey() + " " + attributes.size() + " " + modified.getEpochSecond() + "."
                + modified.getNano();
        return new FileInfo(path, attributes.size(), modified.toEpochMilli(), tag);
    }

    /** A file that is written at {@code start} and ends up at {@code target}, which may be the same place. */
    private final class NewFile implements OutputFile {
        private final Path start;
        private final Path target;
        private final LocalOutputFile file;
        private boolean finished;

        NewFile(Path start, Path target) throws IOException {
            this.start = start;
            this.target = target;
            this.file = folders.create(start);
        }

        @Override
        public String location() {
            return target.toString();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            file.write(bytes, offset, length);
        }

        @Override
        public void sync() throws IOException {
            file.sync();
        }

        @Override
        public void finish() throws IOException {
            file.finish();
            if (!start.equals(target)) {
                deleteHadoopChecksum(target);
                Files.move(start, target, StandardCopyOption.ATOMIC_MOVE);
            }
            folders.syncAbove(target);
            finished = true;
        }

        @Override
        public void close() {
            if (!finished) {
                file.close();
                discard(start);
            }
        }
    }
}
