package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.DataFile;
import dev.silt.table.write.FileFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The files that a transaction's operation has written and no commit names yet. Safe for many threads. */
@Internal
public final class UncommittedFiles {
    private final TableLog log;
    private final long started;
    private final Set<String> uncommitted = new HashSet<>();

    UncommittedFiles(TableLog log) {
        this.log = log;
        this.started = log.clock().millis();
    }

    /** Registers new data or change files, and returns them. */
    public synchronized List<DataFile> add(List<DataFile> files) {
        for (DataFile file : files) {
            uncommitted.add(file.storagePath());
        }
        return files;
    }

    /** Registers any other new file, such as one of deletion vectors. */
    public synchronized void add(String path) {
        uncommitted.add(path);
    }

    /**
     * Stops tracking the files that a commit names, so that {@link #close} cannot delete them, and returns their paths.
     * It also tells the commit when the oldest was written.
     */
    synchronized List<String> handOver(Commit commit) {
        commit.stagedSince(started);
        for (DataFile file : commit.adds) {
            if (uncommitted.contains(file.storagePath())) {
                commit.stagedSince(file.modificationTime());
            }
        }
        List<String> own = commit.paths();
        // A file that only gets a deletion vector already belongs to the table, and must never be deleted here.
        own.retainAll(uncommitted);
        for (String path : own) {
            uncommitted.remove(path);
        }
        return own;
    }

    /** Tracks the files of a commit again, once it is certain that the commit did not take effect. */
    synchronized void takeBack(List<String> paths) {
        uncommitted.addAll(paths);
    }

    /** Deletes the files that are left. */
    synchronized void close() {
        if (!uncommitted.isEmpty()) {
            FileFactory.discard(log.storage(), uncommitted);
            uncommitted.clear();
        }
    }
}
