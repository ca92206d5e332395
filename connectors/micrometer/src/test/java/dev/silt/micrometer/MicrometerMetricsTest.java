package dev.silt.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.compaction.Compaction;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.ingest.Appender;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.ManualClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.search.RequiredSearch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MicrometerMetricsTest {
    record Event(long id) {}

    @TempDir
    Path folder;

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final ManualClock clock = new ManualClock();
    private FaultyStorage storage;
    private DeltaTable table;

    @BeforeEach
    void createTable() {
        DeltaTable.create(folder.toString(), Event.class).run();
        storage = FaultyStorage.over(folder);
        table = Internals.table(
                storage, SiltContext.defaults().withClock(clock).withListener(new MicrometerMetrics(registry)));
    }

    private RequiredSearch meter(String name, String... tags) {
        return registry.get(name).tag("table", table.location()).tags(tags);
    }

    private double value(String name, String... tags) {
        return meter(name, tags).meter().measure().iterator().next().getValue();
    }

    @Test
    void recordsCommitsScansAndUpkeepByTableAndOperation() {
        long bytes = table.append(List.of(new Event(1), new Event(2))).bytesAdded();
        storage.before(Verb.OVERWRITE, ".crc", 1, FaultyStorage.failWith(new IOException("timeout")));
        bytes += table.append(List.of(new Event(3))).bytesAdded();
        assertThat(table.snapshot().scan().where("id = 3").toBatches()).hasSize(1);
        Compaction.of(table).run();
        table.checkpoint();

        assertThat(meter("silt.commit", "operation", "WRITE", "outcome", "committed")
                        .timer()
                        .count())
                .isEqualTo(2);
        assertThat(value("silt.commit.attempts", "operation", "WRITE")).isEqualTo(2);
        assertThat(value("silt.commit.conflicts", "operation", "WRITE")).isZero();
        assertThat(value("silt.commit.rows", "operation", "WRITE")).isEqualTo(3);
        assertThat(value("silt.commit.bytes", "operation", "WRITE", "change", "added"))
                .isEqualTo((double) bytes);
        assertThat(value("silt.commit.files", "operation", "OPTIMIZE", "change", "removed"))
                .isEqualTo(2);
        assertThat(meter("silt.scan", "outcome", "finished").timer().count()).isEqualTo(1);
        assertThat(value("silt.scan.files", "result", "skipped")).isEqualTo(1);
        assertThat(value("silt.scan.rows")).isEqualTo(1);
        assertThat(meter("silt.compaction").timer().count()).isEqualTo(1);
        assertThat(value("silt.compaction.files", "change", "added")).isEqualTo(1);
        assertThat(value("silt.compaction.bytes", "change", "removed")).isEqualTo((double) bytes);
        assertThat(meter("silt.checkpoint").timer().count()).isEqualTo(1);
        assertThat(value("silt.upkeep.failures", "task", "checksum")).isEqualTo(1);
    }

    @Test
    void showsAStoppedAppenderAndKeepsCountingWhenItIsReplaced() {
        Appender first = table.appender().commitSize(1).open();
        storage.before(Verb.CREATE, ".parquet", 1, FaultyStorage.failWith(new IOException("timeout")));
        first.append(new Event(1)).join();
        storage.before(Verb.CREATE, ".parquet", 1, FaultyStorage.failWith(new IOException("No space left on device")));
        assertThatThrownBy(first.append(new Event(2))::join).hasMessageContaining("No space");
        clock.advance(Duration.ofMinutes(1));

        assertThat(value("silt.appender.state", "state", "stopped")).isEqualTo(1);
        assertThat(value("silt.appender.state", "state", "running")).isZero();
        assertThat(value("silt.appender.lag")).isEqualTo(60);

        assertThatThrownBy(first::close).hasMessageContaining("No space");
        try (Appender second = table.appender().open()) {
            assertThat(second.append(new Event(3))).isNotDone();
            assertThat(value("silt.appender.held")).isPositive();
            assertThat(value("silt.appender.state", "state", "stopped")).isZero();
            assertThat(value("silt.appender.state", "state", "running")).isEqualTo(1);
            assertThat(value("silt.appender.lag")).isZero();
        }
        assertThat(value("silt.appender.rows")).isEqualTo(2);
        assertThat(value("silt.appender.rows.failed")).isEqualTo(1);
        assertThat(value("silt.appender.retries")).isEqualTo(1);
    }

    @Test
    void tablesWithOneNameShareTheirMeters() {
        SiltContext context =
                SiltContext.defaults().withListener(new MicrometerMetrics(registry, location -> "tenants"));
        for (String tenant : List.of("a", "b")) {
            DeltaTable.create(folder.resolve("_" + tenant).toString(), Event.class)
                    .context(context)
                    .run();
        }
        assertThat(registry.get("silt.commit").tag("table", "tenants").timer().count())
                .isEqualTo(2);
    }
}
