package dev.silt.table.log;

import dev.silt.table.engine.RangeStream;
import dev.silt.table.engine.StoredPath;
import dev.silt.table.model.Action;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FileInfo;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Consumer;

/** Reads commits in a known order, a line at a time, so that one of a million files takes no more memory than a small one. */
final class CommitStreams {

    private final LogFolder folder;
    private final LogReadAhead small;

    CommitStreams(LogFolder folder, List<FileInfo> order) {
        this.folder = folder;
        this.small = new LogReadAhead(folder.storage(), order);
    }

    /**
     * Passes on a commit's actions, and returns whether it has a {@link CommitStamp}, which proves that none is
     * missing.
     *
     * @throws NoSuchFileException if the file is missing
     * @throws IllegalArgumentException if it is damaged, which may show only after the last action
     */
    boolean read(FileInfo commit, Consumer<Action> actions) throws NoSuchFileException {
        CommitParser parser = new CommitParser(actions);
        try {
            if (commit.size() < StoredCommit.LARGE_BYTES) {
                Json.readEach(small.read(commit.path()), parser);
            } else {
                Json.readEach(new RangeStream(new StoredPath(folder.storage(), commit.path()), commit.size()), parser);
            }
        } catch (NoSuchFileException | FileNotFoundException missing) {
            throw new NoSuchFileException(commit.path());
        } catch (IOException e) {
            String damage = LogFolder.damage(e);
            throw damage == null ? folder.unreadable(commit.path(), e) : new IllegalArgumentException(damage, e);
        }
        return parser.finish(LogFolder.version(commit));
    }
}
