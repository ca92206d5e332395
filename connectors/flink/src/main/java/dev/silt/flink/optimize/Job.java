package dev.silt.flink.optimize;

import dev.silt.columnar.expression.Expression;
import dev.silt.compaction.rewrite.DistributedRewrite;
import dev.silt.compaction.rewrite.Layout;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;

/**
 * The part of the plan that every task needs. Bins are identified by their index, and their files are sent as messages.
 *
 * @param version the table version that the plan was made on
 * @param plannedAt in milliseconds since 1970
 * @param rows the live rows of each bin
 */
record Job(
        String tableId,
        long version,
        long plannedAt,
        Layout layout,
        Expression filter,
        long[] rows,
        Map<Integer, Divided> divided)
        implements Serializable {
    /** A bin that several tasks share, and the task that writes each of its cells. */
    record Divided(DistributedRewrite division, int[] writers) implements Serializable {}

    Divided divided(int bin) {
        return Objects.requireNonNull(divided.get(bin));
    }
}
