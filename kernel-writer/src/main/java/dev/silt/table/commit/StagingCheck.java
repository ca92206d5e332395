package dev.silt.table.commit;

import dev.silt.columnar.SiltException;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a commit from naming files that waited so long for it that a vacuum took them for a crashed writer's. */
final class StagingCheck {
    private final TableLog log;
    private final Commit commit;
    private boolean passed;

    StagingCheck(TableLog log, Commit commit) {
        this.log = log;
        this.commit = commit;
    }

    /** Looks once at most, so that a slow look does not make the commit lose every race. */
    void check(@Nullable TableState state) {
        if (state == null || passed) {
            return;
        }
        long retention = state.metadata().properties().deletedFileRetention().toMillis();
        if (commit.stagedSince > log.clock().millis() - retention / 2) {
            return;
        }
        List<String> paths = MissingFiles.pathsOf(commit.adds);
        commit.changeFiles.forEach(file -> paths.add(file.storagePath()));
        List<String> missing = MissingFiles.among(paths, log.storage());
        if (!missing.isEmpty()) {
            throw new SiltException("Could not commit to " + log.storage().location() + ": "
                    + MissingFiles.describe(missing) + ". Vacuum deletes files that wait for their commit for longer"
                    + " than delta.deletedFileRetentionDuration. Nothing was committed.");
        }
        passed = true;
    }
}
