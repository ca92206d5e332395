package dev.silt.table.ingest;

import dev.silt.table.metrics.AppenderMetrics;
import dev.silt.table.metrics.AppenderState;
import java.time.Duration;

/** The view of an appender's counters that metrics listeners get. */
final class AppenderGauges implements AppenderMetrics {
    private final String table;
    private final Backlog backlog;

    AppenderGauges(String table, Backlog backlog) {
        this.table = table;
        this.backlog = backlog;
    }

    @Override
    public String table() {
        return table;
    }

    @Override
    public AppenderState state() {
        return backlog.state();
    }

    @Override
    public Duration lag() {
        return backlog.counters().lag();
    }

    @Override
    public long bytesHeld() {
        return backlog.counters().bytesHeld();
    }

    @Override
    public long rows() {
        return backlog.counters().rows();
    }

    @Override
    public long rowsFailed() {
        return backlog.counters().rowsFailed();
    }

    @Override
    public long retries() {
        return backlog.counters().retries();
    }
}
