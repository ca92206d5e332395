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
 * Caches the live files of a version. It holds either the list itself, or the version's commit and a link to the
 * previous version's cache, from which the list is rebuilt without reading the log. So a list that is read for one
 * version also serves the later versions that link to it.
 */
final class LiveFileCache {
    private static final int MOST_ACTIONS = 5000;

    private volatile @Nullable SoftReference<List<DataFile>> files;
    private volatile @Nullable Step step;

    /** One commit. {@code length} is an upper bound of the number of actions back to the start of the chain. */
    private record Step(LiveFileCache previous, List<Action> actions, int length) {
        int weight() {
            return actions.size() + 1;
        }
    }

    /** The cache of the next version. It starts empty if the chain of commits would hold too many actions. */
    LiveFileCache after(LogEntry entry) {
        Step last = step;
        int added = entry.actions().size() + 1;
        int length = added + (last == null ? 0 : last.length());
        if (length > MOST_ACTIONS) {
            length = added;
            for (; last != null; last = last.previous().step) {
                length += last.weight();
            }
        }
        LiveFileCache next = new LiveFileCache();
        next.step = length > MOST_ACTIONS ? null : new Step(this, entry.actions(), length);
        return next;
    }

    /** Caches this version's live files, and drops the link to earlier versions. */
    void cache(List<DataFile> live) {
        files = new SoftReference<>(live);
        step = null;
    }

    /**
     * The live files, oldest first. Null if the chain does not start at a cached list, or if that was
     * garbage-collected.
     */
    @Nullable
    List<DataFile> files() {
        Reconciler reconciler = new Reconciler();
        Deque<DataFile> newer = new ArrayDeque<>();
        LiveFileCache start = this;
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
