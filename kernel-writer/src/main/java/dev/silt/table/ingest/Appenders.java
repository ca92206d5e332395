package dev.silt.table.ingest;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Input;
import dev.silt.table.log.TableLog;
import java.time.Duration;
import java.util.List;

/** The calls on an {@link Appender} that are not for users. */
@Internal
public final class Appenders {
    private Appenders() {}

    public static Appender open(TableLog log, AppenderSpec options) {
        return new Appender(log, options);
    }

    /**
     * Checks rows as the appender would, and returns their batches without handing them over. Their new columns keep
     * the types that they have here. It does not reload the table before it refuses rows.
     */
    public static List<Batch> check(Appender appender, Input rows) {
        return appender.intake().check(rows);
    }

    /** The sums of several appenders' counters, with the greatest lag and version. The version of none is -1. */
    public static AppenderCounters sum(List<AppenderCounters> all) {
        return new AppenderCounters(new AppenderCounters.Counts(
                all.stream().mapToLong(AppenderCounters::rows).sum(),
                all.stream().mapToLong(AppenderCounters::rowsFailed).sum(),
                all.stream().mapToLong(AppenderCounters::commits).sum(),
                all.stream().mapToLong(AppenderCounters::retries).sum(),
                all.stream().mapToLong(AppenderCounters::version).max().orElse(-1),
                all.stream().map(AppenderCounters::lag).max(Duration::compareTo).orElse(Duration.ZERO),
                all.stream().mapToLong(AppenderCounters::bytesHeld).sum()));
    }

    /** Whether rows may have columns that the table lacks: new ones, or those that mark a delete. */
    public static boolean takesNewColumns(Appender appender) {
        return appender.options().mergeSchema() || appender.options().deleteWhen() != null;
    }
}
