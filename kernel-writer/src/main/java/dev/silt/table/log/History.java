package dev.silt.table.log;

import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.storage.FileInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The history of a table up to the version {@code newest}, with the timestamps that time travel uses. */
record History(LogFolder folder, TableState newest) {
    /** At most {@code limit} entries, newest first. */
    List<HistoryEntry> entries(int limit) {
        List<FileInfo> commits = folder.commitsFrom(0).stream()
                .filter(file -> LogFolder.version(file) <= newest.version())
                .toList();
        NavigableMap<Long, Long> times = times(commits, Long.MIN_VALUE);
        List<FileInfo> wanted = new ArrayList<>(
                commits.subList(commits.size() - Math.min(commits.size(), Math.max(0, limit)), commits.size()));
        Collections.reverse(wanted);
        LogReadAhead files = new LogReadAhead(folder.storage(), wanted);
        long firstRecorded = firstVersionWithInCommitTimestamp();
        List<HistoryEntry> entries = new ArrayList<>();
        for (FileInfo commit : wanted) {
            StoredCommit stored = StoredCommit.find(folder, commit, files);
            if (stored == null) {
                break;
            }
            long version = LogFolder.version(commit);
            CommitInfo info = stored.info();
            Long recorded = version >= firstRecorded ? info.inCommitTimestamp() : null;
            Instant time =
                    Instant.ofEpochMilli(recorded == null ? Objects.requireNonNull(times.get(version)) : recorded);
            entries.add(new HistoryEntry(version, time, info));
        }
        if (entries.isEmpty() && limit > 0) {
            throw TableLog.commitIsGone(newest.version(), folder.storage());
        }
        return entries;
    }

    /**
     * The timestamps of commits by version. As in other engines, a file time that does not rise becomes the previous
     * time plus a millisecond.
     */
    static NavigableMap<Long, Long> times(List<FileInfo> commits, long timeBefore) {
        NavigableMap<Long, Long> times = new TreeMap<>();
        long time = timeBefore;
        for (FileInfo commit : commits) {
            time = Math.max(time + 1, commit.modificationTime());
            times.put(LogFolder.version(commit), time);
        }
        return times;
    }

    private long firstVersionWithInCommitTimestamp() {
        return Features.hasInCommitTimestamps(newest.protocol(), newest.metadata())
                ? newest.metadata().properties().firstInCommitTimestampVersion()
                : Long.MAX_VALUE;
    }
}
