package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A list of live files and the commits made since, from which a newer list is made without reading the log. */
final class FileTrail {
    private static final int MOST_ACTIONS = 5000;

    private final SoftReference<List<DataFile>> start;
    private final @Nullable FileTrail previous;
    private final List<Action> actions;
    private final int length;

    FileTrail(List<DataFile> files) {
        this(new SoftReference<>(files), null, List.of(), 0);
    }

    private FileTrail(
            SoftReference<List<DataFile>> start, @Nullable FileTrail previous, List<Action> actions, int length) {
        this.start = start;
        this.previous = previous;
        this.actions = actions;
        this.length = length;
    }

    /** The trail with one more commit, or null once it is too long to be worth its memory. */
    @Nullable
    FileTrail after(LogEntry entry) {
        int newLength = length + entry.actions().size() + 1;
        return newLength > MOST_ACTIONS ? null : new FileTrail(start, this, entry.actions(), newLength);
    }

    /** The live files, oldest first, or null if the heap had no room to keep the list. */
    @Nullable
    List<DataFile> files() {
        List<DataFile> older = start.get();
        if (older == null || previous == null) {
            return older;
        }
        Reconciler reconciler = new Reconciler();
        Deque<DataFile> newer = new ArrayDeque<>();
        for (FileTrail commit = this; commit != null; commit = commit.previous) {
            for (int i = commit.actions.size() - 1; i >= 0; i--) {
                Action action = commit.actions.get(i);
                if (reconciler.isNewest(action, false) && action instanceof DataFile file) {
                    newer.addFirst(file);
                }
            }
        }
        return Stream.concat(older.stream().filter(file -> reconciler.isNewest(file, true)), newer.stream())
                .toList();
    }
}
