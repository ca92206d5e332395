package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.AppenderSpec;
import dev.silt.table.ingest.Appenders;
import dev.silt.table.ingest.UpsertRevision;
import dev.silt.table.masks.Masking;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Configures and opens an {@link Appender} on an existing table. Get one from {@link DeltaTable#appender}. */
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

    /**
     * Sets how long a row may wait for more rows before its commit starts. The default is half a second.
     *
     * @throws InvalidCallException if the delay is negative or longer than a day
     */
    public AppenderBuilder maxDelay(Duration delay) {
        if (delay.isNegative() || delay.compareTo(Duration.ofDays(1)) > 0) {
            throw new InvalidCallException(
                    "The delay of an appender must be between zero and a day, not " + delay + ".");
        }
        maxDelay = delay;
        return this;
    }

    /**
     * Sets the in-memory size of the waiting rows at which a commit starts early. The default is 64 MiB, and any value
     * is capped at an eighth of the memory budget. Callers block while the appender holds twice this size.
     *
     * @throws InvalidCallException if the size is not positive
     */
    public AppenderBuilder commitSize(long bytes) {
        if (bytes <= 0) {
            throw new InvalidCallException("The commit size must be positive, not " + bytes + ".");
        }
        commitBytes = bytes;
        return this;
    }

    /**
     * Sets how long the appender keeps its rows and retries while the store is down, before it stops. The time counts
     * from the first failure since its last commit. The default is five minutes, and zero stops it at the first
     * failure.
     *
     * @throws InvalidCallException if the time is negative or longer than 365 days
     */
    public AppenderBuilder retryFor(Duration time) {
        if (time.isNegative() || time.compareTo(Duration.ofDays(365)) > 0) {
            throw new InvalidCallException("An appender can retry for between zero and 365 days, not " + time + ".");
        }
        retryFor = time;
        return this;
    }

    /**
     * Turns on schema evolution: columns and nested fields that the table lacks are added in the commit of the rows
     * that have them. A new column takes the type of its first value. By default such rows are refused.
     */
    public AppenderBuilder mergeSchema() {
        mergeSchema = true;
        return this;
    }

    /**
     * Makes the appender upsert: each row replaces the table's row with the same values in these key columns, or is
     * inserted if there is none. A row with a null key is refused. Each call adds to the keys.
     *
     * @throws InvalidCallException if a text is not a column name
     */
    public AppenderBuilder upsertOn(String... columns) {
        for (String column : columns) {
            keys.add(Sql.column(column));
        }
        return this;
    }

    /**
     * Makes the row with the highest values in these columns win for its key, as in
     * {@link MergeBuilder#sequenceBy(String...)}. By default the row that was appended last wins. It needs
     * {@link #upsertOn}.
     *
     * @throws InvalidCallException if no column is given, or an earlier call named other columns
     */
    public AppenderBuilder sequenceBy(String... columns) {
        sequence = ChangeBuilder.onlySequence(
                sequence, Stream.of(columns).map(Sql::column).toList());
        return this;
    }

    /**
     * Makes a row that meets this condition delete the table's row with its key. It needs {@link #upsertOn}, and the
     * conditions of several calls are combined with OR.
     *
     * <p>Such a row needs only its key and sequence columns. The condition may read columns that the table lacks: they
     * are never added to it, and are null in rows that omit them.
     *
     * @throws InvalidCallException if the SQL cannot be parsed, or the parameters do not match its {@code ?}
     *     placeholders
     */
    public AppenderBuilder deleteWhen(String condition, @Nullable Object... parameters) {
        Expression added = Sql.expression(condition, parameters);
        deleteWhen = deleteWhen == null ? added : deleteWhen.or(added);
        return this;
    }

    /**
     * Masks a column or nested field before it is stored. The mask is saved in the table's schema, so every later write
     * by Silt applies it too. It is {@code hash}, {@code null}, {@code redact}, {@code last4}, {@code email},
     * {@code month}, {@code year}, or a SQL expression of the column.
     *
     * @throws InvalidCallException if an earlier call gave the column another mask
     */
    public AppenderBuilder mask(String column, String mask) {
        masking = masking.with(column, mask);
        return this;
    }

    /** The table that the appender is to write to. */
    public DeltaTable table() {
        return table;
    }

    /**
     * Opens the appender, after committing any new masks to the table. The caller must close it: rows that it still
     * holds when the process ends are not stored.
     *
     * @throws TableNotFoundException if the table does not exist
     * @throws InvalidCallException if {@link #sequenceBy} or {@link #deleteWhen} is used without {@link #upsertOn}, a
     *     named column does not exist, an upsert's table has {@code delta.appendOnly}, or a column to mask has another
     *     mask or holds unmasked values
     */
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
