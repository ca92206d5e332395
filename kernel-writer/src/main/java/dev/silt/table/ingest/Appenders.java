package dev.silt.table.ingest;

import dev.silt.columnar.Internal;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.table.log.TableLog;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls on an {@link Appender} that are not for users. */
@Internal
public final class Appenders {
    private Appenders() {}

    /** Opens an appender that upserts by these keys, or appends if there are none. */
    public static Appender open(
            TableLog log,
            List<ColumnPath> keys,
            @Nullable ColumnPath sequence,
            @Nullable Expression deleteWhen,
            Duration maxDelay,
            long commitBytes) {
        Sink sink = keys.isEmpty() ? new AppendSink() : new UpsertSink(log, keys, sequence, deleteWhen);
        return new Appender(log, sink, maxDelay, commitBytes);
    }

    /** Converts and checks rows as the appender would, without handing them over. */
    public static List<Batch> check(Appender appender, Input rows) {
        return appender.check(rows);
    }
}
