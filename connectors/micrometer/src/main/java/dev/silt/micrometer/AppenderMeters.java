package dev.silt.micrometer;

import dev.silt.table.metrics.AppenderMetrics;
import dev.silt.table.metrics.AppenderState;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/**
 * The meters of all appenders of one table. They outlive each appender, so that counters do not drop when one is
 * replaced.
 */
final class AppenderMeters {
    private final Set<AppenderMetrics> open = new HashSet<>();
    private long rowsOfClosed;
    private long rowsFailedOfClosed;
    private long retriesOfClosed;

    AppenderMeters(MeterRegistry registry, Tags table) {
        for (AppenderState state : List.of(AppenderState.RUNNING, AppenderState.RETRYING, AppenderState.STOPPED)) {
            Gauge.builder("silt.appender.state", () -> sum(appender -> appender.state() == state ? 1 : 0))
                    .tags(table.and("state", MicrometerMetrics.tag(state)))
                    .register(registry);
        }
        Gauge.builder("silt.appender.held", () -> sum(AppenderMetrics::bytesHeld))
                .baseUnit("bytes")
                .tags(table)
                .register(registry);
        TimeGauge.builder("silt.appender.lag", this::lagMillis, TimeUnit.MILLISECONDS)
                .tags(table)
                .register(registry);
        FunctionCounter.builder("silt.appender.rows", this, AppenderMeters::rows)
                .tags(table)
                .register(registry);
        FunctionCounter.builder("silt.appender.rows.failed", this, AppenderMeters::rowsFailed)
                .tags(table)
                .register(registry);
        FunctionCounter.builder("silt.appender.retries", this, AppenderMeters::retries)
                .tags(table)
                .register(registry);
    }

    synchronized void add(AppenderMetrics appender) {
        open.add(appender);
    }

    synchronized void remove(AppenderMetrics appender) {
        if (open.remove(appender)) {
            rowsOfClosed += appender.rows();
            rowsFailedOfClosed += appender.rowsFailed();
            retriesOfClosed += appender.retries();
        }
    }

    private synchronized double rows() {
        return (double) (rowsOfClosed + sum(AppenderMetrics::rows));
    }

    private synchronized double rowsFailed() {
        return (double) (rowsFailedOfClosed + sum(AppenderMetrics::rowsFailed));
    }

    private synchronized double retries() {
        return (double) (retriesOfClosed + sum(AppenderMetrics::retries));
    }

    private synchronized long lagMillis() {
        return open.stream()
                .mapToLong(appender -> appender.lag().toMillis())
                .max()
                .orElse(0);
    }

    private synchronized long sum(ToLongFunction<AppenderMetrics> figure) {
        return open.stream().mapToLong(figure).sum();
    }
}
