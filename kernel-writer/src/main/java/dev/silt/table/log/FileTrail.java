package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way back from one version to a list of live files, from which its own list is made without reading the log. A list
 * that is found for a version also serves the versions that were made from it meanwhile.
 */
final class FileTrail {
    private static final int MOST_ACTIONS = 5000;

    private volatile @Nullable SoftReference<List<DataFile>> files;
    private volatile @Nullable Step step;

    /** One commit. {@code length} is at least the number of actions back to the start of the trail. */
    private record Step(FileTrail previous, List<Action> actions, int length) {
        int weight() {
            return actions.size() + 1;
        }
    }

    /** The trail with one more commit. It starts afresh once it is too long to be worth its memory. */
    FileTrail after(LogEntry entry) {
        Step last = step;
        int added = entry.actions().size() + 1;
        int length = added + (last == null ? 0 : last.length());
        if (length > MOST_ACTIONS) {
            length = added;
            for (; last != null; last = last.previous().step) {
                length += last.weight();
            }
        }
        FileTrail next = new FileTrail();
        next.step = length > MOST_ACTIONS ? null : new Step(this, entry.actions(), length);
        return next;
    }

    /** Makes this version the start of the trail. */
    void settle(List<DataFile> live) {
        files = new SoftReference<>(live);
        step = null;
    }

    /** The live files, oldest first, or null if the trail starts at no list or the heap had no room to keep it. */
    @Nullable
    List<DataFile> files() {
        Reconciler reconciler = new Reconciler();
        Deque<DataFile> newer = new ArrayDeque<>();
        FileTrail start = this;
        for (Step commit; (commit = start.step) != null; start = commit.previous()) {
            for (int i = commit.actions().size() - 1; i >= 0; i--) {
                Action action = commit.actions().get(i);
                if (reconciler.isNewest(action, false) && action instanceof DataFile file) {
                    newer.addFirst(file);
                }
            }
        }
        SoftReference<List<DataFile>> kept = start.files;
        List<DataFile> older = kept == null ? null : kept.get();
        if (older == null || start == this) {
            return older;
        }
        return Stream.concat(older.stream().filter(file -> reconciler.isNewest(file, true)), newer.stream())
                .toList();
    }
}
