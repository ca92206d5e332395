package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.Compaction;
import dev.silt.flink.optimize.DistributedOptimize;
import dev.silt.flink.sink.DeltaSink;
import dev.silt.flink.testing.Cluster;
import dev.silt.flink.testing.Event;
import dev.silt.flink.testing.RoughRide;
import dev.silt.flink.testing.WatchedStorage;
import dev.silt.table.DeltaTable;
import dev.silt.zorder.ZOrder;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class FlinkWithSparkTest {
    @TempDir
    Path folder;

    @TempDir
    Path savepoints;

    @Test
    void sparkReadsEachRowOnceAfterFailuresRescalingAndADistributedZOrder() throws Exception {
        DeltaTable table = Event.daily(WatchedStorage.location(folder));

        RoughRide.run(
                DeltaSink.of(table, "events"), DeltaSink.of(table, "events").shuffleByPartition(), savepoints);
        assertSparkReadsEachRowOnce();

        ZOrder firstDay =
                ZOrder.of(table, "device", "level").where("dt = '2026-01-01'").targetFileSize(8000);
        assertThat(DistributedOptimize.run(firstDay, Cluster.environment(2))
                        .orElseThrow()
                        .filesAdded())
                .isGreaterThan(8);
        assertThat(DistributedOptimize.run(Compaction.of(table), Cluster.environment(2))
                        .orElseThrow()
                        .filesAdded())
                .isEqualTo(Event.DAYS - 1);
        assertSparkReadsEachRowOnce();
    }

    private void assertSparkReadsEachRowOnce() {
        assertThat(Spark.sql("SELECT id, ts, device, level, dt FROM " + Spark.table(folder) + " ORDER BY id")
                        .values())
                .isEqualTo(Event.range(0, RoughRide.EVENTS).stream()
                        .map(event -> List.<Object>of(
                                event.id(),
                                event.ts(),
                                event.device(),
                                event.level(),
                                LocalDate.ofInstant(event.ts(), ZoneOffset.UTC)))
                        .toList());
    }
}
