package dev.silt.compaction.vacuum;

import dev.silt.columnar.DamagedTableException;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.model.Action;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.FilePaths;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files in a table's folder that are older than the cutoff, less those for which a reason to keep has been found. */
final class Candidates {
    private static final String LOG = "_delta_log/";

    private final Storage storage;
    private final Map<String, FileInfo> listed = new HashMap<>();
    private final Set<String> remaining = new HashSet<>();
    private final Map<String, List<String>> byName = new HashMap<>();
    private final Set<String> nestedTables = new HashSet<>();
    /** Files of any age that do not look like a table's, and that no action has named so far. */
    private final Set<String> others = new HashSet<>();

    Candidates(Storage storage, long cutoff) throws IOException {
        this.storage = storage;
        for (Iterator<FileInfo> files = storage.listRecursively(""); files.hasNext(); ) {
            FileInfo file = files.next();
            String path = file.path();
            int nestedLog = path.indexOf("/" + LOG);
            if (nestedLog >= 0) {
                nestedTables.add(path.substring(0, nestedLog + 1));
            } else if (!path.startsWith(LOG) && !path.endsWith("/")) {
                listed.put(path, file);
                if (file.modificationTime() <= cutoff) {
                    remaining.add(path);
                    indexByName(path);
                }
            }
        }
    }

    Set<String> nestedTables() {
        return nestedTables;
    }

    boolean isEmpty() {
        return remaining.isEmpty();
    }

    boolean contains(String path) {
        return remaining.contains(path);
    }

    List<String> remaining() {
        return remaining.stream().sorted().toList();
    }

    long size(String path) {
        return Objects.requireNonNull(listed.get(path)).size();
    }

    /** Keeps what lies outside the scope, and notes the files inside it that do not look like a table's. */
    void classify(VacuumScope scope, TableFileNames names) {
        for (String path : listed.keySet()) {
            if (!scope.includes(path)) {
                remaining.remove(path);
            } else if (!names.isFile(path)) {
                others.add(path);
                if (!remaining.contains(path)) {
                    indexByName(path);
                }
            }
        }
    }

    /** The files that neither look like a table's nor have been named by an action, sorted. */
    List<String> others() {
        return others.stream().sorted().toList();
    }

    boolean hasOthers() {
        return !others.isEmpty();
    }

    /** Whether one of {@link #others} is old enough to be deleted if a commit turns out to name it. */
    boolean hasOldOthers() {
        return others.stream().anyMatch(remaining::contains);
    }

    /** Adds the files of deleted keys from the cutoff or before. Their names alone tell when they are no longer needed. */
    void addExpiredDeletedKeys(long cutoff) {
        for (String path : listed.keySet()) {
            if (path.startsWith(DeletedKeys.FOLDER) && DeletedKeys.isExpired(path, cutoff)) {
                remaining.add(path);
            }
        }
    }

    void keepOthers() {
        others.forEach(remaining::remove);
    }

    /** Notes that the files of an action are the table's, whatever they are called. It does not keep them. */
    void recognize(Action action) {
        forEachPath(action, others::remove);
    }

    /** Keeps every file that an action names. */
    void keep(Action action) {
        forEachPath(action, this::keepPath);
    }

    /** Keeps the files to which any of these is a link, whatever their names. */
    void keepLinkTargets(List<DataFile> files) throws IOException {
        Set<String> targets = new HashSet<>();
        for (DataFile file : files) {
            String path = file.storagePath();
            FileInfo target = listed.containsKey(path) || FilePaths.isAbsolute(path) ? null : storage.status(path);
            if (target != null) {
                targets.add(target.tag());
            }
        }
        listed.values().stream().filter(file -> targets.contains(file.tag())).forEach(file -> keepListed(file.path()));
    }

    /** Keeps all but the files that these tombstones name, and returns how many more that keeps. */
    long keepAllBut(List<RemovedFile> tombstones) {
        Set<String> named = new HashSet<>();
        for (RemovedFile file : tombstones) {
            named.add(file.storagePath());
            String vectorPath = vectorPath(file.deletionVector());
            if (vectorPath != null) {
                named.add(vectorPath);
            }
        }
        long before = remaining.size();
        remaining.retainAll(named);
        return before - remaining.size();
    }

    private void forEachPath(Action action, Consumer<String> visitor) {
        if (action instanceof DataFile file) {
            forEachPath(file.path(), file.deletionVector(), visitor);
        } else if (action instanceof RemovedFile file) {
            forEachPath(file.path(), file.deletionVector(), visitor);
        } else if (action instanceof ChangeFile file) {
            forEachPath(file.path(), null, visitor);
        }
    }

    private void forEachPath(String encodedPath, @Nullable DeletionVector vector, Consumer<String> visitor) {
        String path = FilePaths.decode(encodedPath);
        visitor.accept(path);
        if (!listed.containsKey(path)) {
            // Some writers have put paths in the log without escaping them.
            visitor.accept(encodedPath);
        }
        String vectorPath = vectorPath(vector);
        if (vectorPath != null) {
            visitor.accept(vectorPath);
        }
    }

    /**
     * A path that the listing lacks may still lead to a listed file: it is absolute, has another scheme or escapes, or
     * passes through a link. No rule covers all of those, so every file of that name is kept.
     */
    private void keepPath(String path) {
        if (listed.containsKey(path)) {
            keepListed(path);
            return;
        }
        List<String> namesakes = byName.remove(looseName(path));
        if (namesakes != null) {
            namesakes.forEach(this::keepListed);
        }
    }

    private void keepListed(String path) {
        remaining.remove(path);
        others.remove(path);
    }

    private void indexByName(String path) {
        byName.computeIfAbsent(looseName(path), name -> new ArrayList<>(1)).add(path);
    }

    private @Nullable String vectorPath(@Nullable DeletionVector vector) {
        try {
            return vector == null ? null : DeletedRows.storagePath(vector);
        } catch (IllegalArgumentException e) {
            throw new DamagedTableException(
                    "The log of " + storage.location() + " names a deletion vector that Silt cannot find: "
                            + e.getMessage() + ".",
                    e);
        }
    }

    // Some file systems ignore letter case and how accents are composed.
    private static String looseName(String path) {
        return Normalizer.normalize(path.substring(path.lastIndexOf('/') + 1), Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT);
    }
}
