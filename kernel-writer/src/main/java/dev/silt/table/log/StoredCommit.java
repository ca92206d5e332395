package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.storage.FileInfo;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A commit of any size. A small one is read at once, and a large one is streamed each time that it is asked for. */
public final class StoredCommit {
    /** A log file of this size is never held whole. */
    public static final long LARGE_BYTES = 4 << 20;

    private final LogFolder folder;
    private final FileInfo file;
    private final @Nullable LogEntry entry;

    private StoredCommit(LogFolder folder, FileInfo file, @Nullable LogEntry entry) {
        this.folder = folder;
        this.file = file;
        this.entry = entry;
    }

    /**
     * A version's commit, or null if it is found to have left the log.
     *
     * @param listed its file, or null if that was not listed, in which case it is taken to be small
     */
    public static @Nullable StoredCommit find(TableLog log, long version, @Nullable FileInfo listed) {
        return find(log.folder(), listed != null ? listed : new FileInfo(LogFolder.commit(version), 0, 0, ""));
    }

    static @Nullable StoredCommit find(LogFolder folder, FileInfo file) {
        return find(folder, file, new LogReadAhead(folder.storage(), List.of()));
    }

    static @Nullable StoredCommit find(LogFolder folder, FileInfo file, LogReadAhead files) {
        if (file.size() >= LARGE_BYTES) {
            return new StoredCommit(folder, file, null);
        }
        LogEntry entry = folder.read(LogFolder.version(file), files);
        return entry == null ? null : new StoredCommit(folder, file, entry);
    }

    /** Passes on the actions in order. Damage to a large commit may show only after its last. */
    public void forEach(Consumer<Action> actions) {
        if (entry != null) {
            entry.actions().forEach(actions);
            return;
        }
        try {
            new CommitStreams(folder, List.of()).read(file, actions);
        } catch (NoSuchFileException | IllegalArgumentException e) {
            throw folder.unreadable(file.path(), e);
        }
    }

    /** The {@code commitInfo} action. It reads the whole commit, so that damage anywhere in it is noticed. */
    public CommitInfo info() {
        List<Action> infos = new ArrayList<>();
        forEach(action -> {
            if (action instanceof CommitInfo) {
                infos.add(action);
            }
        });
        return new LogEntry(LogFolder.version(file), infos).info();
    }

    /** All actions, or null if the commit is large. */
    @Nullable
    LogEntry entry() {
        return entry;
    }
}
