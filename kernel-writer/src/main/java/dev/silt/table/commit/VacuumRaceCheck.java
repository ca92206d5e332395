package dev.silt.table.commit;

import dev.silt.columnar.StorageException;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a slow commit's new files still exist. Vacuum deletes unreferenced files that are older than the
 * retention, and cannot tell them from those of a crashed writer.
 */
final class VacuumRaceCheck {
    private final TableLog log;
    private final Commit commit;
    private boolean passed;

    VacuumRaceCheck(TableLog log, Commit commit) {
        this.log = log;
        this.commit = commit;
    }

    /**
     * Whether the files are older than half the retention. The check runs at most once, because repeating a slow check
     * would make the commit lose every race.
     */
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
