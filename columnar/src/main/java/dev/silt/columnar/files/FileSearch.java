package dev.silt.columnar.files;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;

/** Expands folders and globs into data files. */
final class FileSearch {
    private static final String DELTA_LOG = "_delta_log";
    private static final String GLOB_CHARACTERS = "*?[{";

    private final List<Path> files = new ArrayList<>();

    private FileSearch() {}

    static List<Path> find(List<Path> given) {
        FileSearch search = new FileSearch();
        for (Path path : given) {
            try {
                search.add(path, given.size() > 1);
            } catch (IOException e) {
                throw StorageException.of("list " + path, e);
            }
        }
        if (search.files.isEmpty() && !given.isEmpty()) {
            throw noFiles(given.get(0));
        }
        // A table's data file is allowed if it alone is named, since that must be deliberate.
        if (given.size() > 1 || !search.files.equals(given)) {
            search.refuseDataFilesOfTables();
        }
        return List.copyOf(search.files);
    }

    /** Adds the files for one path. A missing file is added too, so that reading it gives the usual error. */
    private void add(Path path, boolean oneOfSeveral) throws IOException {
        if (name(path).equals(DELTA_LOG) && oneOfSeveral) {
            throw deltaTable(path.resolveSibling(""));
        }
        if (oneOfSeveral && isJobMarker(name(path))) {
            return;
        }
        int before = files.size();
        if (Files.isDirectory(path)) {
            addFolder(path);
        } else if (isGlob(path.toString()) && !Files.exists(path)) {
            Set<Path> matches = new TreeSet<>();
            match(Objects.requireNonNullElse(path.getRoot(), Path.of("")), path, 0, matches);
            for (Path match : matches) {
                if (!isInside(match, matches)) {
                    addFolder(match);
                }
            }
        } else {
            files.add(path);
        }
        // A glob that the shell expanded may include an empty partition folder, which is not an error.
        if (files.size() == before && !(oneOfSeveral && PartitionFolders.isPartition(name(path)))) {
            throw noFiles(path);
        }
    }

    /** Adds the data files at or below a path. */
    private void addFolder(Path folder) throws IOException {
        List<Path> found = new ArrayList<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                if (inner.equals(folder)) {
                    return FileVisitResult.CONTINUE;
                }
                refuseLog(inner);
                return PartitionFolders.isHidden(name(inner)) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.equals(folder) || !PartitionFolders.isHidden(name(file))) {
                    if (!attributes.isRegularFile()) {
                        throw new InvalidCallException(
                                file + " is not a plain file. Name the files to read with a glob.");
                    }
                    if (attributes.size() > 0) {
                        found.add(file);
                    }
                }
                return FileVisitResult.CONTINUE;
            }
        });
        Collections.sort(found);
        files.addAll(found);
    }

    /** Collects the paths below {@code base} that match the components of {@code glob} from {@code index} on. */
    private static void match(Path base, Path glob, int index, Set<Path> matches) throws IOException {
        if (index == glob.getNameCount()) {
            if (Files.exists(base)) {
                matches.add(base);
            }
            return;
        }
        String pattern = glob.getName(index).toString();
        if (!isGlob(pattern) || Files.exists(base.resolve(pattern))) {
            match(base.resolve(pattern), glob, index + 1, matches);
        } else if (Files.isDirectory(base)) {
            boolean anyDepth = pattern.equals("**");
            if (anyDepth) {
                match(base, glob, index + 1, matches);
            }
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(base, pattern)) {
                for (Path entry : entries) {
                    refuseLog(entry);
                    if (!PartitionFolders.isHidden(name(entry)) || PartitionFolders.isHidden(pattern)) {
                        match(entry, glob, anyDepth ? index : index + 1, matches);
                    }
                }
            } catch (PatternSyntaxException e) {
                throw new InvalidCallException(glob + " is neither a file nor a glob: " + e.getDescription() + ".", e);
            } catch (DirectoryIteratorException e) {
                throw Objects.requireNonNull(e.getCause());
            }
        }
    }

    /**
     * Whether an ancestor of the path matches too, as happens with {@code **}, so that its files are already included.
     */
    private static boolean isInside(Path path, Set<Path> matches) {
        Path parent = path.getParent();
        return parent == null
                ? !path.toString().isEmpty() && matches.contains(Path.of(""))
                : matches.contains(parent) || isInside(parent, matches);
    }

    private void refuseDataFilesOfTables() {
        Set<Path> checked = new HashSet<>();
        for (Path file : files) {
            Path folder = name(file).endsWith(".parquet")
                    ? file.toAbsolutePath().normalize().getParent()
                    : null;
            for (; folder != null && checked.add(folder); folder = folder.getParent()) {
                if (Files.isDirectory(folder.resolve(DELTA_LOG))) {
                    throw deltaTable(folder);
                }
            }
        }
    }

    private static void refuseLog(Path entry) {
        String name = name(entry);
        if (name.equals(DELTA_LOG)) {
            throw deltaTable(entry.resolveSibling(""));
        }
        if (name.equals("_spark_metadata") || name.equals(".hoodie")) {
            throw new InvalidCallException(
                    entry + " is the log of another kind of table, and alone says which files count."
                            + " Export the rows with the engine that wrote them, or name the files one by one.");
        }
    }

    /**
     * Whether this is a marker that Hadoop, Spark or Dask leaves beside its output, and that a shell's {@code *}
     * matches.
     */
    private static boolean isJobMarker(String name) {
        return Set.of("_SUCCESS", "_metadata", "_common_metadata", "_temporary").contains(name)
                || name.startsWith("_started_")
                || name.startsWith("_committed_")
                || name.endsWith("_$folder$");
    }

    private static boolean isGlob(String text) {
        for (int i = 0; i < GLOB_CHARACTERS.length(); i++) {
            if (text.indexOf(GLOB_CHARACTERS.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static String name(Path path) {
        return Objects.toString(path.getFileName(), "");
    }

    private static SiltException noFiles(Path path) {
        return new InvalidCallException((Files.exists(path) ? "There are no files to read in " : "No file matches ")
                + path + ". Empty files, and names that start with . or _, are skipped.");
    }

    private static SiltException deltaTable(Path folder) {
        Path table = folder.toAbsolutePath();
        return new InvalidCallException(
                table + " is a Delta table, whose files may hold rows that were deleted or replaced."
                        + " Name it as delta.`" + table
                        + "` in SQL, as in INSERT INTO ... SELECT * FROM, or export it with silt read.");
    }
}
