package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Why a version cannot be put together from the log.
 *
 * @param missing the newest version whose commit it needs and lacks
 * @param atStart whether the log has no older commit either, as after a clean-up
 * @param checkpoints a sentence on each checkpoint that would have covered that commit, but is damaged or missing
 */
record LogGap(Storage storage, long missing, boolean atStart, boolean onlyChecksumLeft, List<String> checkpoints) {
    /**
     * Looks for a gap in a listing of the whole log, and returns null if there is none.
     *
     * @param wanted a version, which stands for the newest if it is higher
     */
    static @Nullable LogGap find(LogFolder folder, UnusableCheckpoints unusable, long wanted) {
        List<FileInfo> files = folder.listAfter("");
        long newest = files.stream().mapToLong(LogFolder::version).max().orElse(-1);
        long version = Math.min(wanted, newest);
        long base = KernelLog.completeCheckpoint(
                files.stream().filter(file -> unusable.problem(file) == null).toList(), version);
        NavigableSet<Long> commits = new TreeSet<>();
        files.stream().filter(LogFolder::isCommit).forEach(commit -> commits.add(LogFolder.version(commit)));
        long missing = version;
        while (commits.contains(missing)) {
            missing--;
        }
        if (missing < Math.max(0, base)) {
            return null;
        }
        boolean onlyChecksumLeft =
                missing == newest && base < missing && folder.status(LogFolder.checksum(missing)) != null;
        List<String> checkpoints = lostCheckpoints(folder.storage(), files, unusable, missing, version);
        return new LogGap(
                folder.storage(), missing, commits.lower(missing) == null && base < 0, onlyChecksumLeft, checkpoints);
    }

    /** Whether the gap is damage, which means that log clean-up cannot have caused it. */
    boolean isDamage() {
        return !atStart || !checkpoints.isEmpty();
    }

    DamagedTableException error(@Nullable Throwable cause) {
        String commit = LogFolder.commit(missing);
        String problem;
        if (onlyChecksumLeft) {
            problem = "version " + missing + " has a checksum, but its commit is gone. Put " + commit
                    + " back from a backup. To go on from the version before instead, delete "
                    + LogFolder.checksum(missing) + ".";
        } else if (checkpoints.isEmpty()) {
            problem = "the commit " + commit + " is missing. Put it back from a backup.";
        } else {
            problem = "the commit " + commit + " is gone, and no checkpoint stands in for it. "
                    + String.join(" ", checkpoints) + " Put the checkpoint back from a backup.";
        }
        return new DamagedTableException("The log of " + storage.location() + " is damaged: " + problem, cause);
    }

    private static List<String> lostCheckpoints(
            Storage storage, List<FileInfo> files, UnusableCheckpoints unusable, long missing, long last) {
        List<String> lost = new ArrayList<>();
        for (FileInfo file : files) {
            if (LogFolder.isCheckpoint(file) && LogFolder.version(file) > missing && LogFolder.version(file) <= last) {
                lost.add(Objects.requireNonNullElse(
                        unusable.problem(file),
                        file.path() + (file.size() == 0 ? " is empty." : " lacks another part.")));
            }
        }
        LastCheckpoint hint = LastCheckpoint.find(storage);
        if (lost.isEmpty() && hint != null && hint.version() > missing && hint.version() <= last) {
            lost.add(LogFolder.checkpoint(hint.version()) + ", which _last_checkpoint names, is missing.");
        }
        return lost;
    }
}
