package dev.silt.micrometer;

import dev.silt.table.metrics.AppenderMetrics;
import dev.silt.table.metrics.CheckpointReport;
import dev.silt.table.metrics.CommitReport;
import dev.silt.table.metrics.CompactionReport;
import dev.silt.table.metrics.MetricsListener;
import dev.silt.table.metrics.ScanReport;
import dev.silt.table.metrics.UpkeepFailure;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * Records the work of a context's tables and appenders in a registry, as meters whose names start with {@code silt}.
 * Make one for each registry, and give it to any number of contexts.
 *
 * <pre>{@code
 * SiltContext context = SiltContext.defaults().withListener(new MicrometerMetrics(registry));
 * }</pre>
 */
public final class MicrometerMetrics implements MetricsListener {
    private final MeterRegistry registry;
    private final UnaryOperator<String> tableNames;
    private final Map<Tags, AppenderMeters> appenders = new ConcurrentHashMap<>();

    /** Tags each meter with its table's location. */
    public MicrometerMetrics(MeterRegistry registry) {
        this(registry, location -> location);
    }

    /** Tags each meter with the name that a function gives for its table's location. Tables with one name share their meters. */
    public MicrometerMetrics(MeterRegistry registry, UnaryOperator<String> tableNames) {
        this.registry = registry;
        this.tableNames = tableNames;
    }

    @Override
    public void onCommit(CommitReport commit) {
        Tags tags = table(commit.table()).and("operation", commit.operation());
        registry.timer("silt.commit", tags.and("outcome", tag(commit.outcome())))
                .record(commit.duration());
        count("silt.commit.attempts", tags, commit.attempts());
        count("silt.commit.conflicts", tags, commit.conflicts());
        count("silt.commit.rows", tags, commit.rowsWritten());
        countChange("silt.commit.files", tags, commit.filesAdded(), commit.filesRemoved());
        countChange("silt.commit.bytes", tags, commit.bytesAdded(), commit.bytesRemoved());
    }

    @Override
    public void onScan(ScanReport scan) {
        Tags tags = table(scan.table());
        registry.timer("silt.scan", tags.and("outcome", scan.failed() ? "failed" : "finished"))
                .record(scan.duration());
        count("silt.scan.files", tags.and("result", "read"), scan.filesRead());
        count("silt.scan.files", tags.and("result", "skipped"), scan.filesSkipped());
        count("silt.scan.bytes", tags, scan.bytesRead());
        count("silt.scan.rows", tags, scan.rowsReturned());
    }

    @Override
    public void onCheckpoint(CheckpointReport checkpoint) {
        registry.timer("silt.checkpoint", table(checkpoint.table())).record(checkpoint.duration());
    }

    @Override
    public void onCompaction(CompactionReport compaction) {
        Tags tags = table(compaction.table());
        registry.timer("silt.compaction", tags).record(compaction.duration());
        countChange("silt.compaction.files", tags, compaction.filesAdded(), compaction.filesRemoved());
        countChange("silt.compaction.bytes", tags, compaction.bytesAdded(), compaction.bytesRemoved());
    }

    @Override
    public void onUpkeepFailure(UpkeepFailure failure) {
        count("silt.upkeep.failures", table(failure.table()).and("task", tag(failure.task())), 1);
    }

    @Override
    public void onAppenderOpened(AppenderMetrics appender) {
        metersOf(appender).add(appender);
    }

    @Override
    public void onAppenderClosed(AppenderMetrics appender) {
        metersOf(appender).remove(appender);
    }

    static String tag(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private AppenderMeters metersOf(AppenderMetrics appender) {
        return appenders.computeIfAbsent(table(appender.table()), tags -> new AppenderMeters(registry, tags));
    }

    private Tags table(String location) {
        return Tags.of("table", tableNames.apply(location));
    }

    private void countChange(String name, Tags tags, long added, long removed) {
        count(name, tags.and("change", "added"), added);
        count(name, tags.and("change", "removed"), removed);
    }

    private void count(String name, Tags tags, long amount) {
        registry.counter(name, tags).increment((double) amount);
    }
}
