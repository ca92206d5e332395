package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.Appenders;
import dev.silt.table.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens an {@link Appender} on a table that exists. */
public final class AppenderBuilder {
    private final DeltaTable table;
    private Duration maxDelay = Duration.ofMillis(500);
    private long commitBytes = 64 << 20;
    private final List<ColumnPath> keys = new ArrayList<>();
    private @Nullable ColumnPath sequence;
    private @Nullable Expression deleteWhen;

    AppenderBuilder(DeltaTable table) {
        this.table = table;
    }

    /** How long a row waits for others before its commit starts. Half a second by default. */
    public AppenderBuilder maxDelay(Duration delay) {
        if (delay.isNegative() || delay.compareTo(Duration.ofDays(1)) > 0) {
            throw new InvalidCallException(
                    "The delay of an appender must be between zero and a day, not " + delay + ".");
        }
        maxDelay = delay;
        return this;
    }

    /**
     * The bytes of rows in memory at which a commit starts early: 64 MiB by default, and never more than an eighth of the
     * memory budget. Callers wait while the appender holds twice as many.
     */
    public AppenderBuilder commitSize(long bytes) {
        if (bytes <= 0) {
            throw new InvalidCallException("The commit size must be positive, not " + bytes + ".");
        }
        commitBytes = bytes;
        return this;
    }

    /** Makes each row replace the table's row with the same values in these columns, none of which may be null. */
    public AppenderBuilder upsertOn(String... columns) {
        for (String column : columns) {
            keys.add(Sql.column(column));
        }
        return this;
    }

    /** Lets the highest value in a column win, as in {@link MergeBuilder#sequenceBy}. By default the last row wins. */
    public AppenderBuilder sequenceBy(String column) {
        sequence = ChangeBuilder.onlySequence(sequence, Sql.column(column));
        return this;
    }

    /** Makes a row that meets this condition on the table's columns, or an earlier one, delete its key. */
    public AppenderBuilder deleteWhen(String condition, @Nullable Object... parameters) {
        Expression added = Sql.expression(condition, parameters);
        deleteWhen = deleteWhen == null ? added : deleteWhen.or(added);
        return this;
    }

    /** The table that the appender is to write to. */
    public DeltaTable table() {
        return table;
    }

    /** The caller closes the appender. Rows that it holds when the process ends are not stored. */
    public Appender open() {
        if (keys.isEmpty() && (sequence != null || deleteWhen != null)) {
            throw new InvalidCallException(
                    "A sequence column or a delete condition needs keys. Name them with upsertOn(...).");
        }
        return Appenders.open(table.log(), keys, sequence, deleteWhen, maxDelay, commitBytes);
    }
}
