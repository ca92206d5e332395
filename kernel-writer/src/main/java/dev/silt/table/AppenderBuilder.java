package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.AppenderSpec;
import dev.silt.table.ingest.Appenders;
import dev.silt.table.ingest.UpsertRevision;
import dev.silt.table.masks.Masking;
import dev.silt.table.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens an {@link Appender} on a table that exists. */
public final class AppenderBuilder {
    private final DeltaTable table;
    private Duration maxDelay = Duration.ofMillis(500);
    private long commitBytes = 64 << 20;
    private Duration retryFor = Duration.ofMinutes(5);
    private boolean mergeSchema;
    private Masking masking;
    private final List<ColumnPath> keys = new ArrayList<>();
    private List<ColumnPath> sequence = List.of();
    private @Nullable Expression deleteWhen;
    private @Nullable UpsertRevision revision;

    AppenderBuilder(DeltaTable table) {
        this.table = table;
        masking = table.context().masking();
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

    /**
     * How long the appender keeps its rows and tries again while the store is down, before it stops: five minutes by
     * default, counted from the first failure since its last commit. With zero it stops at the first failure.
     */
    public AppenderBuilder retryFor(Duration time) {
        if (time.isNegative() || time.compareTo(Duration.ofDays(365)) > 0) {
            throw new InvalidCallException("An appender can retry for between zero and 365 days, not " + time + ".");
        }
        retryFor = time;
        return this;
    }

    /** Adds the rows' new columns to the table, nested ones too, in the commit of those rows. The first value gives the type. */
    public AppenderBuilder mergeSchema() {
        mergeSchema = true;
        return this;
    }

    /** Makes each row replace the table's row with the same values in these columns, none of which may be null. */
    public AppenderBuilder upsertOn(String... columns) {
        for (String column : columns) {
            keys.add(Sql.column(column));
        }
        return this;
    }

    /** Lets the highest values in these columns win, as in {@link MergeBuilder#sequenceBy(String...)}. By default the last row wins. */
    public AppenderBuilder sequenceBy(String... columns) {
        sequence = ChangeBuilder.onlySequence(
                sequence, Stream.of(columns).map(Sql::column).toList());
        return this;
    }

    /**
     * Makes a row that meets this condition, or an earlier one, delete its key. A delete needs only its key and sequence.
     * The condition may read columns that the table lacks: they are never added to it, and are null in rows without them.
     */
    public AppenderBuilder deleteWhen(String condition, @Nullable Object... parameters) {
        Expression added = Sql.expression(condition, parameters);
        deleteWhen = deleteWhen == null ? added : deleteWhen.or(added);
        return this;
    }

    /**
     * Masks a column or a nested field before it is stored, now and in every later write by Silt. The mask is {@code hash},
     * {@code null}, {@code redact}, {@code last4}, {@code email}, {@code month}, {@code year}, or a SQL expression of the
     * column. Opening stores it in the table, and throws {@link InvalidCallException} if the column is missing, or has another mask or raw values.
     */
    public AppenderBuilder mask(String column, String mask) {
        masking = masking.with(column, mask);
        return this;
    }

    /** The table that the appender is to write to. */
    public DeltaTable table() {
        return table;
    }

    /** The caller closes the appender. Rows that it holds when the process ends are not stored. */
    public Appender open() {
        if (keys.isEmpty() && (!sequence.isEmpty() || deleteWhen != null)) {
            throw new InvalidCallException(
                    "A sequence column or a delete condition needs keys. Name them with upsertOn(...).");
        }
        if (!masking.asked().isEmpty()) {
            WriteBuilder declaration = table.write(List.of());
            masking.asked().forEach(declaration::mask);
            declaration.run();
        }
        return Appenders.open(table.log(), spec());
    }

    void revise(UpsertRevision newRevision) {
        revision = newRevision;
    }

    AppenderSpec spec() {
        return new AppenderSpec(
                maxDelay,
                commitBytes,
                retryFor,
                mergeSchema,
                List.copyOf(keys),
                sequence,
                deleteWhen,
                revision,
                masking);
    }

    AppenderBuilder copy() {
        AppenderBuilder copy = new AppenderBuilder(table);
        copy.maxDelay = maxDelay;
        copy.commitBytes = commitBytes;
        copy.retryFor = retryFor;
        copy.mergeSchema = mergeSchema;
        copy.keys.addAll(keys);
        copy.sequence = sequence;
        copy.deleteWhen = deleteWhen;
        copy.revision = revision;
        copy.masking = masking;
        return copy;
    }
}
