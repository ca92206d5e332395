package dev.silt.table.storage;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.io.LocalOutputFile;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/** The folders of a local table: their names, and making, syncing and removing them. */
final class LocalFolders {
    private static final boolean WINDOWS = java.io.File.separatorChar == '\\';
    private static final int CREATE_ATTEMPTS = 20;

    private final Path root;
    private final Set<Path> madeAtOrAboveRoot = ConcurrentHashMap.newKeySet();

    LocalFolders(String location) {
        root = resolve(Path.of("").toAbsolutePath(), location).normalize();
    }

    Path root() {
        return root;
    }

    /** Resolves the path of a file to read, which may be anywhere on the local file system. */
    Path anywhere(String path) {
        return resolve(root, path);
    }

    /** Resolves the path of a file to write or delete, and refuses one outside the table's folder. */
    Path inside(String path) {
        Path file = anywhere(path).normalize();
        if (!file.startsWith(root)) {
            throw new InvalidCallException(path + " is outside the table " + root + ", so Silt will not change it.");
        }
        return file;
    }

    String relative(Path file) {
        String plain = root.relativize(file).toString().replace(java.io.File.separatorChar, '/');
        return isAscii(plain) ? plain : root.toUri().relativize(file.toUri()).getPath();
    }

    /** Creates a file and the folders that it lacks. */
    LocalOutputFile create(Path file) throws IOException {
        // Another writer's clean-up may remove a folder that is still empty.
        for (int attempt = 1; ; attempt++) {
            try {
                if (attempt > 1) {
                    make(parent(file));
                }
                return new LocalOutputFile(file);
            } catch (IOException e) {
                if (!(e instanceof NoSuchFileException) || attempt == CREATE_ATTEMPTS) {
                    removeEmptyAbove(file);
                    throw e;
                }
            }
        }
    }

    /** Makes a file's name durable. Its folders are synced too, since whoever made them may not have done so yet. */
    void syncAbove(Path file) throws IOException {
        for (Path folder = parent(file); folder != null && folder.startsWith(root); folder = folder.getParent()) {
            sync(folder);
        }
    }

    /** Removes the folders that a deleted file leaves empty. The table's own goes only if this object made it. */
    void removeEmptyAbove(Path file) {
        for (Path folder = parent(file); folder != null; folder = folder.getParent()) {
            if (root.startsWith(folder) && !madeAtOrAboveRoot.contains(folder)) {
                return;
            }
            try {
                if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                    Files.delete(folder);
                }
            } catch (IOException inUse) {
                return;
            }
        }
    }

    /**
     * Removes the empty folders below one, deepest first. It does not enter a link, or a folder that fails the test.
     */
    void removeEmpty(Path parent, BiPredicate<String, BasicFileAttributes> removable) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
            for (Path entry : entries) {
                try {
                    BasicFileAttributes attributes =
                            Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                    if (attributes.isDirectory() && removable.test(relative(entry), attributes)) {
                        removeEmpty(entry, removable);
                        Files.delete(entry);
                    }
                } catch (DirectoryNotEmptyException | NoSuchFileException inUseOrGone) {
                    // Either way there is nothing to remove.
                }
            }
        }
    }

    static void sync(Path folder) throws IOException {
        // Windows cannot open a folder, and NTFS journals names by itself.
        if (!WINDOWS) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }

    static Path parent(Path file) {
        return Objects.requireNonNull(file.getParent());
    }

    private void make(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            return;
        }
        make(parent(folder));
        try {
            Files.createDirectory(folder);
            if (root.startsWith(folder)) {
                madeAtOrAboveRoot.add(folder);
            }
        } catch (FileAlreadyExistsException e) {
            if (Files.isRegularFile(folder)) {
                throw new FileSystemException(folder.toString(), null, folder + " is a file, not a folder");
            }
        }
        sync(parent(folder));
    }

    private static Path resolve(Path base, String path) {
        String scheme = FilePaths.scheme(path);
        if (scheme != null) {
            String local = path.replaceFirst("(?i)^file:(//(localhost)?)?(?=/[^/]|/$)", "");
            if (local.equals(path) || local.startsWith("//")) {
                throw new InvalidCallException(path + " is not on local disk.");
            }
            return Path.of(URI.create("file://" + FilePaths.encode(local)));
        }
        if (WINDOWS || isAscii(path)) {
            return base.resolve(path);
        }
        // Through a URI a name is UTF-8 on disk, even where the process has the POSIX locale.
        String prefix = path.startsWith("/") ? "" : base.toUri().getRawPath() + "/";
        return Path.of(URI.create("file://" + (prefix + FilePaths.encode(path)).replace("//", "/")));
    }

    static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }
}
