package dev.silt.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.ingest.Appender;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FedAllDayTest {
    record Event(long id) {}

    @Test
    void smallFilesStayFewHoweverLongACheckpointTakes(@TempDir Path folder) {
        DeltaTable.create(folder.toString(), Event.class)
                .property("delta.autoOptimize.autoCompact", "true")
                .property("delta.checkpointInterval", "1")
                .run();
        Semaphore endOfCheckpoints = new Semaphore(0);
        FaultyStorage storage = FaultyStorage.over(folder)
                .before(Verb.CREATE, ".checkpoint.parquet", Integer.MAX_VALUE, () -> {
                    endOfCheckpoints.acquireUninterruptibly();
                    endOfCheckpoints.release();
                });
        DeltaTable table = Internals.table(storage, SiltContext.defaults());
        long mostFiles = 0;
        try (Appender appender = table.appender().commitSize(1).open()) {
            for (long id = 0; id < 250; id++) {
                appender.append(new Event(id)).join();
                mostFiles = Math.max(mostFiles, Internals.log(table).latest().fileCount());
            }
            endOfCheckpoints.release();
        }

        // The commits that the upkeep may be behind, and two tiers that are not yet full.
        assertThat(mostFiles).isLessThanOrEqualTo(100 + 2 * 16);
        assertThat(table.snapshot().files()).hasSizeLessThanOrEqualTo(2 * 16);
        assertThat(table.snapshot().scan().count()).isEqualTo(250);
    }
}
