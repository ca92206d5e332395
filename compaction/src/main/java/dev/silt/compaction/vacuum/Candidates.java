package dev.silt.compaction.vacuum;

import dev.silt.columnar.SiltException;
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
import org.jspecify.annotations.Nullable;

/** The files in a table's folder that are older than the cutoff, less those for which a reason to keep has been found. */
final class Candidates {
    private static final String LOG = "_delta_log/";

    private final Storage storage;
    private final Map<String, FileInfo> listed = new HashMap<>();
    private final Set<String> remaining = new HashSet<>();
    private final Map<String, List<String>> byName = new HashMap<>();
    private final Set<String> nestedTables = new HashSet<>();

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
                    byName.computeIfAbsent(looseName(path), name -> new ArrayList<>(1))
                            .add(path);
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

    void keepOutside(Territory territory) {
        remaining.removeIf(path -> !territory.includes(path));
    }

    /** Keeps every file that an action names. */
    void keep(Action action) {
        if (action instanceof DataFile file) {
            keep(file.path(), file.deletionVector());
        } else if (action instanceof RemovedFile file) {
            keep(file.path(), file.deletionVector());
        } else if (action instanceof ChangeFile file) {
            keep(file.path(), null);
        }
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
        remaining.removeIf(path ->
                targets.contains(Objects.requireNonNull(listed.get(path)).tag()));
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

    private void keep(String encodedPath, @Nullable DeletionVector vector) {
        if (!keepPath(FilePaths.decode(encodedPath))) {
            // Some writers have put paths in the log without escaping them.
            keepPath(encodedPath);
        }
        String vectorPath = vectorPath(vector);
        if (vectorPath != null) {
            keepPath(vectorPath);
        }
    }

    /**
     * A path that the listing lacks may still lead to a listed file: it is absolute, has another scheme or escapes, or
     * passes through a link. No rule covers all of those, so every file of that name is kept.
     *
     * @return whether the listing has the path
     */
    private boolean keepPath(String path) {
        if (listed.containsKey(path)) {
            remaining.remove(path);
            return true;
        }
        List<String> namesakes = byName.remove(looseName(path));
        if (namesakes != null) {
            namesakes.forEach(remaining::remove);
        }
        return false;
    }

    private @Nullable String vectorPath(@Nullable DeletionVector vector) {
        try {
            return vector == null ? null : DeletedRows.storagePath(vector);
        } catch (IllegalArgumentException e) {
            throw new SiltException(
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
