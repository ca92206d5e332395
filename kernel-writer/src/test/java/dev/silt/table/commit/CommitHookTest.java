package dev.silt.table.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.testing.LogFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitHookTest {
    private static final String OPERATION = "WRITE WITH FOLLOW-UP";

    /** Commits once more after this test's operation, and then fails. */
    public static final class FollowUp implements CommitHook {
        @Override
        public void afterCommit(TableLog log, LogEntry entry, TableState state) {
            if (OPERATION.equals(entry.info().operation())) {
                LogFixture.append(log, "follow-up");
                throw new IllegalStateException("The hook failed.");
            }
        }
    }

    @Test
    void aHookRunsBeforeTheCallReturnsAndCannotFailIt(@TempDir Path folder) {
        TableLog log = LogFixture.createTable(folder);
        Transaction.commit(
                log,
                Commit.on(log.latest(), "SET TBLPROPERTIES")
                        .metadata(log.latest().metadata().withProperty("delta.autoOptimize.autoCompact", "true")));
        CommitResult result =
                Transaction.commit(log, Commit.on(log.latest(), OPERATION).add(LogFixture.files("a")));
        assertThat(result.version()).isEqualTo(2);
        assertThat(LogFixture.paths(log.latest())).containsExactly("a", "follow-up");
    }
}
