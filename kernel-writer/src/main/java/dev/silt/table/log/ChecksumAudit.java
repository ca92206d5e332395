package dev.silt.table.log;

import dev.silt.columnar.SiltException;
import dev.silt.table.storage.FileInfo;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why a checksum and a replay disagree on the live files: a commit has lost actions, or the checksum was
 * miscounted.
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
     * @throws SiltException if it proves that a commit was cut short or changed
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
        if (!recorded.equals(replayed) && !isMiscount(recorded, counted)) {
            throw ChecksumFile.contradiction(
                    folder.storage(),
                    "the checksum of version " + version + " counts " + recorded + ", but the commits give " + replayed
                            + ", so one of them was cut short or changed");
        }
    }

    /**
     * Undoes the count commit by commit. No action is missing if that leads to the true totals before another writer's
     * commit, or to those of a checksum that the checkpoint covers.
     */
    private boolean isMiscount(Summary.Totals recorded, KernelLog.Segment segment) {
        long checkpoint = segment.files().getCheckpointVersionOpt().orElse(-1L);
        Summary.Totals left = recorded;
        for (long version = segment.version(); version >= 0; version--) {
            FileInfo commit = version <= checkpoint ? folder.status(LogFolder.commit(version)) : null;
            Summary.Totals covered = commit == null ? null : recorded(commit);
            if (covered != null) {
                return covered.equals(left);
            }
            LogEntry entry = folder.read(version);
            Summary.Totals before = entry == null ? null : left.before(entry);
            if (entry == null || before == null) {
                return false;
            }
            boolean mayMiscount =
                    !before.equals(left) && !"Silt".equals(entry.info().engineInfo());
            if (mayMiscount && version > 0 && before.equals(replayed(kernel.at(version - 1)))) {
                return true;
            }
            left = before;
        }
        return left.equals(new Summary.Totals(0, 0));
    }

    private Summary.@Nullable Totals recorded(FileInfo commit) {
        Summary summary = ChecksumFile.read(commit, folder);
        return summary == null ? null : summary.totals();
    }

    private Summary.Totals replayed(KernelLog.Segment segment) {
        try (Replay actions = kernel.replay(segment)) {
            return Objects.requireNonNull(
                    Summary.of(actions::next, folder.storage().location()).totals());
        }
    }
}
