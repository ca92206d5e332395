package dev.silt.table.commit;

import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that concurrent commits (the winners) have added and removed since a plan's base version. Each commit is
 * read once, however many races the plan loses.
 */
final class ConcurrentCommits {
    private final TableLog log;
    private final Commit commit;
    private final Set<String> pathsReliedOn = new HashSet<>();
    /** The winners' files with new rows that have not been ruled out yet. */
    private final List<DataFile> added = new ArrayList<>();

    private long version;
    private @Nullable String removal;
    private boolean matched;

    ConcurrentCommits(TableLog log, Commit commit) {
        this.log = log;
        this.commit = commit;
        this.version = commit.base == null ? -1 : commit.base.version();
    }

    /** Reads the commits up to a version. Returns false if one has left the log, or the log has gone backwards. */
    boolean readUpTo(TableState latest) {
        for (; version < latest.version(); version++) {
            LogEntry winner = log.findEntry(version + 1);
            if (winner == null) {
                return false;
            }
            note(winner);
        }
        return version == latest.version();
    }

    /** Describes the first concurrent change to a file that the commit read, removes or adds. Null if there is none. */
    @Nullable
    String removalOfAFileReliedOn() {
        return removal;
    }

    /**
     * Whether added rows are known to match what the commit read. Files that must be read to tell wait for
     * {@link #probe}.
     */
    boolean addedRowsThatMatch() {
        if (!added.isEmpty() && (commit.addedMayMatch == null || !commit.addedMayMatch.test(added))) {
            added.clear();
        }
        return matched || (!added.isEmpty() && commit.addedDoMatch == null);
    }

    boolean needsProbe() {
        return !added.isEmpty();
    }

    /** Has the operation read the added files that may match. The commit lock must not be held. */
    void probe() {
        if (needsProbe()) {
            matched |= Objects.requireNonNull(commit.addedDoMatch).test(List.copyOf(added));
            added.clear();
        }
    }

    private void note(LogEntry winner) {
        for (Action action : winner.actions()) {
            if (action instanceof RemovedFile file) {
                noteChange(file.key(), commit.readsAllFiles, winner);
            } else if (action instanceof DataFile file) {
                noteChange(file.key(), commit.readsAllFiles && !file.dataChange(), winner);
                if (file.dataChange()) {
                    added.add(file);
                }
            }
        }
    }

    // Files are compared by path only, because a new deletion vector also changes the rows that were read.
    private void noteChange(FileKey file, boolean isReliedOn, LogEntry winner) {
        if (pathsReliedOn.isEmpty()) {
            Stream.of(commit.filesRead, commit.removes, commit.adds)
                    .flatMap(List::stream)
                    .forEach(relied -> pathsReliedOn.add(relied.key().path()));
        }
        if (removal == null && (isReliedOn || pathsReliedOn.contains(file.path()))) {
            removal = "version " + winner.version() + " removed or changed " + file.path();
        }
    }
}
