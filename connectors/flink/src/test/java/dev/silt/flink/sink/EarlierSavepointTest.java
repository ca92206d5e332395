package dev.silt.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.flink.testing.Cluster;
import dev.silt.flink.testing.Event;
import dev.silt.flink.testing.Feed;
import dev.silt.table.DeltaTable;
import java.io.File;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The savepoint and its table have a README.md. */
@Timeout(180)
class EarlierSavepointTest {
    @Test
    void aSavepointOfBccb176CommitsItsStagedFilesAndTheJobGoesOn(@TempDir Path folder) throws Exception {
        FileUtils.copyDirectory(new File("src/test/resources/bccb176"), folder.toFile());
        DeltaTable table = DeltaTable.open(folder.resolve("table"));
        assertThat(Event.in(table)).isEqualTo(Event.range(0, 120));

        StreamExecutionEnvironment flink = Cluster.environment(
                1, Cluster.restoring(folder.resolve("savepoint").toUri().toString(), Cluster.checkpointing()));
        DeltaSink.of(table, "events").append(Feed.of(flink, 200));
        Feed.allowAll();
        flink.execute();

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 200));
    }
}
