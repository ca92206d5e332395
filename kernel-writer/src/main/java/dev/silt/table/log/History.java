package dev.silt.table.log;

import dev.silt.table.model.HistoryEntry;
import dev.silt.table.storage.FileInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The versions up to one, with the times that time travel gives them. */
record History(LogFolder folder, TableState newest) {
    /** At most {@code limit} entries, newest first. */
    List<HistoryEntry> entries(int limit) {
        List<FileInfo> commits = folder.commitsFrom(0).stream()
                .filter(file -> LogFolder.version(file) <= newest.version())
                .toList();
        long[] times = new long[commits.size()];
        for (int i = 0; i < times.length; i++) {
            // Every engine makes file times rise, by a millisecond where they do not.
            times[i] = Math.max(commits.get(i).modificationTime(), i == 0 ? Long.MIN_VALUE : times[i - 1] + 1);
        }
        long firstRecorded = firstVersionWithInCommitTimestamp();
        List<HistoryEntry> entries = new ArrayList<>();
        for (int i = times.length - 1; i >= 0 && entries.size() < limit; i--) {
            LogEntry entry = folder.read(LogFolder.version(commits.get(i)));
            if (entry == null) {
                break;
            }
            Long recorded = entry.version() >= firstRecorded ? entry.info().inCommitTimestamp() : null;
            Instant time = Instant.ofEpochMilli(recorded == null ? times[i] : recorded);
            entries.add(new HistoryEntry(entry.version(), time, entry.info()));
        }
        if (entries.isEmpty() && limit > 0) {
            throw TableLog.commitIsGone(newest.version(), folder.storage());
        }
        return entries;
    }

    private long firstVersionWithInCommitTimestamp() {
        return Features.hasInCommitTimestamps(newest.protocol(), newest.metadata())
                ? newest.metadata().properties().firstInCommitTimestampVersion()
                : Long.MAX_VALUE;
    }
}
