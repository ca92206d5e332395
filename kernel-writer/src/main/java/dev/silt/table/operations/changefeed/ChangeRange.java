package dev.silt.table.operations.changefeed;

import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import java.util.Objects;

/**
 * The commits whose changes are read: from {@code first} to {@code last}, or to the commit that reaches a limit.
 *
 * @param maxBytes counts the sizes of the files that the changes are read from
 */
public record ChangeRange(long first, long last, long maxCommits, long maxBytes) {
    /** All commits from a version on. */
    public static ChangeRange from(long first) {
        return new ChangeRange(first, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    public ChangeRange to(long version) {
        return new ChangeRange(first, version, maxCommits, maxBytes);
    }

    /** With these limits, or its own where those are lower. */
    public ChangeRange limited(long commits, long bytes) {
        return new ChangeRange(first, last, Math.min(maxCommits, commits), Math.min(maxBytes, bytes));
    }

    /**
     * The last version that the range takes of those up to {@code latest}, or the one before the first if it takes
     * none.
     */
    public long end(TableLog log, long latest) {
        long end = Math.min(latest, lastByCount());
        if (maxBytes < Long.MAX_VALUE) {
            long bytes = 0;
            for (long version = first; version < end; version++) {
                bytes += bytes(log.changes(version, version).get(0));
                if (bytes >= maxBytes) {
                    return version;
                }
            }
        }
        return end;
    }

    long lastByCount() {
        return last - first < maxCommits ? last : first + maxCommits - 1;
    }

    /** The size of the files that a commit's changes are read from. */
    public static long bytes(LogEntry commit) {
        long recorded = commit.actions(ChangeFile.class).stream()
                .mapToLong(ChangeFile::size)
                .sum();
        return recorded > 0
                ? recorded
                : commit.actions(DataFile.class).stream()
                                .filter(DataFile::dataChange)
                                .mapToLong(DataFile::size)
                                .sum()
                        + commit.actions(RemovedFile.class).stream()
                                .filter(RemovedFile::dataChange)
                                .mapToLong(file -> Objects.requireNonNullElse(file.size(), 0L))
                                .sum();
    }
}
