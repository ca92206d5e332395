package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.testing.LogFixture;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointSpacingTest {
    @Test
    void tombstonesSpaceCheckpointsOut(@TempDir Path folder) {
        TableLog log = LogFixture.createTable(folder);
        LogFixture.append(log, IntStream.range(0, 1400).mapToObj(i -> "f" + i).toArray(String[]::new));
        Transaction.commit(
                log, Commit.on(log.latest(), "DELETE").remove(log.latest().files()));
        while (log.latest().version() < 70) {
            LogFixture.append(log, "g" + log.latest().version());
        }

        assertThat(folder.resolve("_delta_log").toFile().list((parent, name) -> name.endsWith(".parquet")))
                .extracting(name -> Long.parseLong(name.substring(0, 20)))
                .containsExactlyInAnyOrder(10L, 40L, 70L);
    }
}
