package dev.silt.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.flink.testing.Cluster;
import dev.silt.flink.testing.Event;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class NamedTableTest {
    @Test
    void theTasksOpenATableThroughItsCatalog(@TempDir Path folder) throws Exception {
        SiltContext context =
                SiltContext.defaults().withCatalog("lake", Map.of("type", "folder", "path", folder.toString()));
        DeltaTable table =
                DeltaTable.create("lake.s.events", Event.class).context(context).run();
        StreamExecutionEnvironment flink = Cluster.environment(1);
        DeltaSink.of(table, "events").append(flink.fromSequence(0, 9).map(Event::of));
        flink.execute();

        assertThat(Event.in(table)).hasSize(10);
    }
}
