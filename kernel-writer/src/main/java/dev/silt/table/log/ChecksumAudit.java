package dev.silt.table.log;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.storage.FileInfo;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why a checksum and a replay disagree on the live files: a commit has lost actions, the checkpoint is
 * not that of its version, or the checksum was miscounted.
 *
 * <p>A checksum's totals are the previous ones plus each commit's adds and minus its removes. That miscounts if another
 * writer adds a live file again, removes one twice, or gives a remove another size, all of which the protocol allows.
 */
final class ChecksumAudit {
    private final KernelLog kernel;
    private final LogFolder folder;

    ChecksumAudit(KernelLog kernel) {
        this.kernel = kernel;
        this.folder = kernel.folder();
    }

    /**
     * Checks the newest checksum of a segment, if it has one.
     *
     * @throws DamagedTableException if it proves that a commit or the checkpoint was cut short or changed
     */
    void requireWholeCommits(KernelLog.Segment segment) {
        List<FileInfo> commits = kernel.commitsFromChecksum(segment);
        Summary.Totals recorded = commits.isEmpty() ? null : recorded(commits.get(0));
        if (recorded == null) {
            return;
        }
        long version = LogFolder.version(commits.get(0));
        KernelLog.Segment counted = kernel.at(version);
        Summary.Totals replayed = replayed(counted);
        boolean stamped = kernel.checkpointIsStamped();
        if (recorded.equals(replayed)) {
            return;
        }
        long checkpoint = counted.checkpoint();
        if (checkpoint >= 0 && !stamped) {
            requireSoundCheckpoint(checkpoint);
        }
        if (!isMiscount(recorded, counted)) {
            // Read each commit's own checksum first. That throws an error which names the damaged commit, if one can be
            // identified.
            kernel.commits(counted, version).forEach(this::recorded);
            throw ChecksumFile.contradiction(
                    folder.storage(),
                    LogFolder.checksum(version) + " counts " + recorded + ", but the commits give " + replayed
                            + ", so one of those from " + LogFolder.commit(Math.min(version, checkpoint + 1))
                            + " on was cut short or changed");
        }
    }

    /** Compares a checkpoint with the commits before it, or else with what {@code _last_checkpoint} says of it. */
    private void requireSoundCheckpoint(long version) {
        KernelLog.Segment segment = kernel.at(version);
        Summary.Totals held = replayed(segment);
        FileInfo file = kernel.checkpointFile(segment);
        UnusableCheckpoints hidden = new UnusableCheckpoints();
        hidden.add(file, "");
        String other;
        try {
            KernelLog without = kernel.hiding(hidden);
            Summary.Totals committed = new ChecksumAudit(without).replayed(without.at(version));
            // If the checksum agrees with the checkpoint, the damage is in an older commit that readers no longer need.
            other = committed.equals(held) || held.equals(recorded(segment.commit()))
                    ? null
                    : "the commits give " + committed;
        } catch (DamagedTableException | InvalidCallException commitsAreGone) {
            LastCheckpoint hint = LastCheckpoint.find(folder.storage());
            Long files = hint == null || hint.version() != version ? null : hint.files();
            other = files == null || files == held.files() ? null : "_last_checkpoint counts " + files;
        }
        if (other != null) {
            throw new DamagedTableException(
                    "The checkpoint " + folder.storage().location(file.path()) + " is damaged: it holds " + held
                            + ", but " + other
                            + ". Repair.of(table) makes it anew if the commits before it are still there. Otherwise put it back from a backup.");
        }
    }

    /**
     * Whether the checksum's totals are only miscounted. It subtracts each commit's adds and removes, newest first. No
     * action is missing if that leads to the true totals before another engine's commit, or to those of a checksum that
     * the checkpoint covers.
     */
    private boolean isMiscount(Summary.Totals recorded, KernelLog.Segment segment) {
        long checkpoint = segment.checkpoint();
        Summary.Totals left = recorded;
        for (long version = segment.version(); version >= 0; version--) {
            FileInfo commit = version <= checkpoint ? folder.status(LogFolder.commit(version)) : null;
            Summary.Totals covered = commit == null ? null : recorded(commit);
            if (covered != null) {
                return covered.equals(left);
            }
            Summary.Builder change = changeOf(version);
            Summary.Totals before = change == null ? null : left.before(change);
            if (change == null || before == null) {
                return false;
            }
            boolean mayMiscount =
                    !before.equals(left) && (change.info == null || !"Silt".equals(change.info.engineInfo()));
            if (mayMiscount && version > 0 && before.equals(replayed(kernel.at(version - 1)))) {
                return true;
            }
            left = before;
        }
        return left.equals(new Summary.Totals(0, 0));
    }

    /** The actions of a commit summed up, or null if it is missing. */
    private Summary.@Nullable Builder changeOf(long version) {
        FileInfo file = folder.status(LogFolder.commit(version));
        StoredCommit commit = file == null ? null : StoredCommit.find(folder, file);
        if (commit == null) {
            return null;
        }
        Summary.Builder change = new Summary.Builder();
        commit.forEach(change::apply);
        return change;
    }

    private Summary.@Nullable Totals recorded(FileInfo commit) {
        ChecksumFile checksum = ChecksumFile.read(commit, folder);
        return checksum == null ? null : checksum.summary().totals();
    }

    private Summary.Totals replayed(KernelLog.Segment segment) {
        return Objects.requireNonNull(kernel.summarize(segment).totals());
    }
}
