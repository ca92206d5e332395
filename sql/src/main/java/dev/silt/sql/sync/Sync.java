package dev.silt.sql.sync;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one table up to date from another, exactly once. The first run copies the source's rows, and later runs apply
 * what its new commits changed.
 *
 * <pre>{@code Sync.of(orders, DeltaTable.at("paid_orders")).on("id").where("status = 'paid'").run();}</pre>
 *
 * <p>The target stores its position in the same commit as the rows, so a run may be killed at any moment, and several may
 * run at once. It also stores the keys, the select list and the condition, which later runs need not repeat. The source
 * needs no change data feed, but with one less is read.
 */
public final class Sync extends OperationBuilder<Sync> {
    private final DeltaTable source;
    private final DeltaTable target;
    private final SyncRun.Options options = new SyncRun.Options();

    private Sync(DeltaTable source, DeltaTable target) {
        this.source = source;
        this.target = target;
    }

    /**
     * Starts to define a sync. Nothing happens before {@link #run}.
     *
     * @param target an empty table, one that this sync has filled, or a {@link DeltaTable#at} where there is none yet.
     *     Its context gives the threads and the memory.
     */
    public static Sync of(DeltaTable source, DeltaTable target) {
        return new Sync(source, target);
    }

    /**
     * Sets the key columns, by which the source's updates and deletes are applied to the target. They are named as in
     * the target, and must be unique together. The default is the keys that the target stores. Without keys the sync
     * only appends, and fails at a source commit that deletes or updates rows.
     *
     * @throws InvalidCallException if no column is given
     */
    public Sync on(String... keys) {
        if (keys.length == 0) {
            throw new InvalidCallException("on needs at least one key column.");
        }
        options.keys = List.of(keys);
        return this;
    }

    /**
     * Sets the target's columns, as a SQL select list such as {@code * EXCEPT (raw), lower(email) AS email_key}. The
     * default is the list that the target stores, or else {@code *}, which includes columns that the source gains
     * later.
     */
    public Sync select(String list) {
        options.select = list.strip();
        return this;
    }

    /**
     * Keeps only the source's rows that meet a SQL condition. Several calls are combined with AND. The default is the
     * condition that the target stores, or else all rows. With keys, a row that no longer meets the condition after an
     * update is deleted from the target.
     *
     * @throws InvalidCallException if the condition cannot be parsed, or uses {@code now()} or {@code current_date()}
     */
    public Sync where(String condition) {
        Sql.formula(condition);
        options.where =
                options.where == null ? condition.strip() : "(" + options.where + "\n) AND (" + condition + "\n)";
        return this;
    }

    /**
     * Maps each row with a function, after {@link #where} and {@link #select}. It returns null to leave a row out.
     *
     * <p>It is called on the thread of {@link #run}, for added and removed rows, and perhaps more than once for one
     * row. For equal rows it must always give the same key, or always null. A function cannot be stored, so every run
     * must be given it. If it changes, the target's existing rows are recomputed only by {@link #copyAgain}.
     *
     * @param from a record or bean with the columns to read
     * @param to a record or bean with the target's columns
     */
    public <S, T> Sync map(Class<S> from, Class<T> to, Function<? super S, ? extends @Nullable T> function) {
        options.function = new RowFunction<>(from, to, function);
        return this;
    }

    /**
     * Masks a column or a nested field before it is stored, now and in every later write by Silt. The mask is {@code hash},
     * {@code null}, {@code redact}, {@code last4}, {@code email}, {@code month}, {@code year}, or a SQL expression of the
     * column. The column is named as in the target. A masked target gets no new column or field of the source until a select list names it or it is masked here, which copies the rows again.
     */
    public Sync mask(String column, String mask) {
        options.masking = options.masking.with(column, mask);
        return this;
    }

    /**
     * Makes the run start by replacing all of the target's rows with a new copy of the source, in one commit. Use it to
     * change the select list or the condition, or to continue from a source that was replaced. If the target has
     * columns that the copy would not fill, its schema is replaced too.
     */
    public Sync copyAgain() {
        options.copyAgain = true;
        return this;
    }

    /**
     * Keeps running once the target has caught up, and polls the source at this interval. By default the run ends
     * there. An interrupt, {@link #cancelWhen} or {@link #timeLimit} ends a following run without an exception.
     *
     * @throws InvalidCallException if the interval is not positive
     */
    public Sync follow(Duration interval) {
        if (interval.isNegative() || interval.isZero()) {
            throw new InvalidCallException("The interval at which to look for commits must be more than zero.");
        }
        options.pollInterval = interval;
        return this;
    }

    /** Adds a listener that is given the result of each commit, on the thread of {@link #run}. */
    public Sync onCommit(Consumer<SyncResult> listener) {
        options.listener = options.listener.andThen(listener);
        return this;
    }

    /**
     * Brings the target up to the source's latest version, in one or more commits. If a competing run commits first,
     * this one discards its work and continues from the new position. After a failure the target has the rows of some
     * version of the source.
     *
     * @throws InvalidCallException if the target was filled with another definition or from another table, or if a
     *     commit of the source cannot be applied. The message says how to go on.
     * @throws BadInputException if two rows have the same key, or a row does not fit the target
     * @throws ConflictException if another writer changes the target's schema so that the new rows no longer fit
     */
    public SyncResult run() {
        return new SyncRun(source, target, options, Internals.start(this, "sync", target)).run();
    }
}
