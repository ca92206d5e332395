package dev.silt.table.commit;

import dev.silt.columnar.StorageException;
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

    /** It is due once at most, so that a slow check does not make the commit lose every race. */
    boolean isDue(@Nullable TableState latest) {
        return latest != null
                && !passed
                && commit.stagedSince
                        <= log.clock().millis()
                                - latest.metadata()
                                                .properties()
                                                .deletedFileRetention()
                                                .toMillis()
                                        / 2;
    }

    /** Throws if the check is due and a file is gone. */
    void runIfDue(@Nullable TableState latest) {
        if (!isDue(latest)) {
            return;
        }
        List<String> missing = MissingFiles.among(commit.paths(), log.storage());
        if (!missing.isEmpty()) {
            throw new StorageException(
                    "Could not commit to " + log.storage().location() + ": "
                            + MissingFiles.describe(missing)
                            + ". Vacuum deletes files that wait for their commit for longer"
                            + " than delta.deletedFileRetentionDuration. Nothing was committed.",
                    null,
                    false);
        }
        passed = true;
    }
}
