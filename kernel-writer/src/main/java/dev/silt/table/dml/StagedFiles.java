package dev.silt.table.dml;

import dev.silt.columnar.Errors;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.Committer;
import dev.silt.table.commit.MissingFiles;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.deletedkeys.DeletedKeyStore;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.DataFile;
import dev.silt.table.write.FileFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;

/** The files that an operation has written. Closing deletes those that certainly are in no commit. */
public final class StagedFiles implements AutoCloseable {
    private final TableLog log;
    private final long started;
    private final Set<String> uncommitted = new HashSet<>();

    public StagedFiles(TableLog log) {
        this.log = log;
        this.started = log.clock().millis();
    }

    /** Ends the message of an operation's failure with "Nothing was committed." where that is true. */
    public static SiltException explain(SiltException failure) {
        return failure instanceof UnknownOutcomeException ? failure : Errors.endWith(failure, "Nothing was committed.");
    }

    public synchronized List<DataFile> add(List<DataFile> files) {
        for (DataFile file : files) {
            uncommitted.add(file.storagePath());
        }
        return files;
    }

    synchronized void add(String path) {
        uncommitted.add(path);
    }

    /** The table's deleted keys, whose new files are staged here. */
    DeletedKeyStore deletedKeys(Resources resources) {
        return new DeletedKeyStore(log, this::add, resources.workers());
    }

    /** Commits, and keeps {@code added} unless it is certain that the table does not name them. */
    public CommitResult commit(Commit commit, List<DataFile> added) {
        return commit(commit, added, List.of());
    }

    /** The same for a commit that also needs the files at {@code otherPaths}, which are not data files. */
    public CommitResult commit(Commit commit, List<DataFile> added, List<String> otherPaths) {
        // They are given up first, so that no unforeseen failure can delete files that a version needs.
        List<String> own = MissingFiles.pathsOf(added);
        own.addAll(otherPaths);
        // A file that only gets a deletion vector is the table's already.
        own.retainAll(uncommitted);
        own.forEach(uncommitted::remove);
        for (DataFile file : added) {
            if (file.deletionVector() == null) {
                commit.stagedSince(file.modificationTime());
            }
        }
        try {
            CommitResult result = Committer.commit(log, commit.stagedSince(started));
            if (result.skipped()) {
                uncommitted.addAll(own);
            }
            return result;
        } catch (UnknownOutcomeException e) {
            throw e;
        } catch (SiltException | CancellationException e) {
            uncommitted.addAll(own);
            throw e;
        }
    }

    @Override
    public void close() {
        if (!uncommitted.isEmpty()) {
            FileFactory.discard(log.storage(), uncommitted);
        }
    }
}
