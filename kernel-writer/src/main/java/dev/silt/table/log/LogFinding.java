package dev.silt.table.log;

import dev.silt.table.model.Fault;
import dev.silt.table.storage.FileInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fault in the log, with what repair needs to mend it.
 *
 * @param files those that repair takes out of the log
 * @param summary for a checksum, what the commits say of its version; null if they cannot say
 */
record LogFinding(
        Fault fault,
        long version,
        List<FileInfo> files,
        @Nullable Summary summary) {
    static final String FROM_BACKUP = "Put it back from a backup.";

    /** A fault that repair cannot fix. */
    static LogFinding unrepairable(Fault.Kind kind, String path, String problem, String remedy) {
        return new LogFinding(new Fault(kind, path, problem, remedy, false), LogFolder.version(path), List.of(), null);
    }

    /** A fault in checksums or checkpoints, which repair can rebuild from the commits or remove. */
    static LogFinding repairable(Fault.Kind kind, List<FileInfo> files, String problem, @Nullable Summary summary) {
        FileInfo first = files.get(0);
        boolean isDropped = LogFolder.isCompaction(first) || (kind == Fault.Kind.CHECKSUM && summary == null);
        String remedy = isDropped ? "Repair takes it out of the log, which does not need it." : "Repair makes it anew.";
        return new LogFinding(
                new Fault(kind, first.path(), problem, remedy, true), LogFolder.version(first), files, summary);
    }
}
