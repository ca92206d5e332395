package dev.silt.table;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.Transaction;
import dev.silt.table.dml.MergeSpec;
import dev.silt.table.dml.MergeSpec.Action;
import dev.silt.table.dml.MergeSpec.Clause;
import dev.silt.table.dml.MergeSpec.When;
import dev.silt.table.dml.Relations;
import dev.silt.table.masks.Masking;
import dev.silt.table.operations.change.ChangeOperation;
import dev.silt.table.sql.Assignment;
import dev.silt.table.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SQL MERGE: updates, deletes and inserts rows according to how they match a source. Get one from
 * {@link DeltaTable#merge(Iterable)} or its overloads. It needs a match condition from {@link #on(String...) on}, and
 * at least one clause. {@link #run} says when it conflicts and what it throws.
 *
 * <p>In expressions the table is {@code t} and the source is {@code s}. For each row, the first clause whose condition
 * holds applies. It is an error if two source rows would change the same row of the table, unless
 * {@link #sequenceBy(String...) sequenceBy} chooses between them.
 *
 * <p>The methods throw {@link InvalidCallException} for SQL that cannot be parsed, and for a clause that follows an
 * unconditional clause of the same kind.
 */
public final class MergeBuilder extends ChangeBuilder<MergeBuilder> {
    private final Function<Transaction, Input> input;
    private final List<Expression> keysOrConditions = new ArrayList<>();
    private final List<Expression> conditions = new ArrayList<>();
    private final List<Clause> clauses = new ArrayList<>();
    private String sourceAlias = "s";
    private List<ColumnPath> sequence = List.of();
    private @Nullable Expression deleteWhen;
    private boolean mergeSchema;
    private boolean ignoreExtraColumns;
    private boolean castValues;
    private boolean missingKeysAreNull;
    private Masking masking;

    MergeBuilder(DeltaTable table, Function<Transaction, Input> input) {
        super(table);
        this.input = input;
        masking = table.context().masking();
    }

    /** Sets the alias with which expressions qualify the source's columns. The default is {@code s}. */
    public MergeBuilder sourceAlias(String name) {
        sourceAlias = name;
        return this;
    }

    /**
     * Adds conditions that must all hold for a source row to match a row of the table. Each is the name of a column
     * that must be equal on both sides, or SQL such as {@code t.id <=> s.key}.
     */
    public MergeBuilder on(String... keys) {
        for (String key : keys) {
            keysOrConditions.add(Sql.expression(key));
        }
        return this;
    }

    /** Adds a SQL condition that must hold for rows to match. Each {@code ?} takes the next parameter. */
    public MergeBuilder onCondition(String condition, @Nullable Object... parameters) {
        return on(Sql.expression(condition, parameters));
    }

    /** Adds a condition that must hold for rows to match. */
    public MergeBuilder on(Expression condition) {
        conditions.add(condition);
        return this;
    }

    /** Gives each matched row the values of its source row, for the columns and struct fields that the source has. */
    public MergeBuilder whenMatchedUpdateAll() {
        return whenMatched().updateAll();
    }

    /** Inserts each source row that matches no row of the table. */
    public MergeBuilder whenNotMatchedInsertAll() {
        return whenNotMatched().insertAll();
    }

    /** Starts a clause for rows of the table that have a source row. */
    public Matched whenMatched() {
        return whenMatched(Expressions.TRUE);
    }

    /** Starts a clause for matched rows that meet a condition, with a parameter for each {@code ?}. */
    public Matched whenMatched(String condition, @Nullable Object... parameters) {
        return whenMatched(Sql.expression(condition, parameters));
    }

    /** Starts a clause for matched rows that meet a condition. */
    public Matched whenMatched(Expression condition) {
        return new Matched(condition);
    }

    /** Starts a clause for source rows that match no row of the table. Its expressions see only the source. */
    public NotMatched whenNotMatched() {
        return whenNotMatched(Expressions.TRUE);
    }

    /** As {@link #whenNotMatched()}, for rows that meet a condition, with a parameter for each {@code ?}. */
    public NotMatched whenNotMatched(String condition, @Nullable Object... parameters) {
        return whenNotMatched(Sql.expression(condition, parameters));
    }

    /** As {@link #whenNotMatched()}, for rows that meet a condition. */
    public NotMatched whenNotMatched(Expression condition) {
        return new NotMatched(condition);
    }

    /** Starts a clause for rows of the table that have no source row. Its expressions see only the table. */
    public Existing whenNotMatchedBySource() {
        return whenNotMatchedBySource(Expressions.TRUE);
    }

    /** As {@link #whenNotMatchedBySource()}, for rows that meet a condition, with a parameter for each {@code ?}. */
    public Existing whenNotMatchedBySource(String condition, @Nullable Object... parameters) {
        return whenNotMatchedBySource(Sql.expression(condition, parameters));
    }

    /** As {@link #whenNotMatchedBySource()}, for rows that meet a condition. */
    public Existing whenNotMatchedBySource(Expression condition) {
        return new Existing(When.NOT_MATCHED_BY_SOURCE, condition);
    }

    /**
     * Orders the changes to each key by these columns, so that a late or repeated source row cannot overwrite a newer
     * one. Several columns are compared from left to right, as for a database log's file and position.
     *
     * <p>Of the source rows with the same key, only the one with the highest value counts, or the last of them on a
     * tie. It changes the table's row only if its value is higher than the stored one. Deleted keys are remembered for
     * {@code delta.deletedFileRetentionDuration}, and a row that is not later than its key's delete is not inserted.
     *
     * @throws InvalidCallException if no column is given, or an earlier call named other columns
     */
    public MergeBuilder sequenceBy(String... columns) {
        sequence = onlySequence(sequence, Stream.of(columns).map(Sql::column).toList());
        return this;
    }

    /** As {@link #sequenceBy(String...)}. */
    public MergeBuilder sequenceBy(ColumnPath first, ColumnPath... more) {
        sequence = onlySequence(
                sequence, Stream.concat(Stream.of(first), Stream.of(more)).toList());
        return this;
    }

    /**
     * Treats a source row that meets this condition as a delete: it deletes its matching row before any clause applies,
     * and is never inserted. The conditions of several calls are combined with OR. Source columns that the condition
     * reads are not added to the table.
     */
    public MergeBuilder deleteWhen(String condition, @Nullable Object... parameters) {
        return deleteWhen(Sql.expression(condition, parameters));
    }

    /** As {@link #deleteWhen(String, Object...)}. */
    public MergeBuilder deleteWhen(Expression condition) {
        deleteWhen = deleteWhen == null ? condition : deleteWhen.or(condition);
        return this;
    }

    /**
     * Turns on schema evolution: source columns and nested fields that a clause stores are added if the table lacks
     * them.
     */
    public MergeBuilder mergeSchema() {
        mergeSchema = true;
        return this;
    }

    /**
     * Lets {@code updateAll} and {@code insertAll} ignore source columns that the table lacks and no expression reads,
     * as Spark does. By default such a column is an error.
     */
    public MergeBuilder ignoreExtraColumns() {
        ignoreExtraColumns = true;
        return this;
    }

    /**
     * Lets {@code updateAll} and {@code insertAll} cast values as SQL's {@code *} does, so that {@code '7'} and
     * {@code 7.5} both become the INT 7. By default a value must fit its column unchanged, as in a write.
     */
    public MergeBuilder castValues() {
        castValues = true;
        return this;
    }

    /**
     * Lets {@code updateAll} store null where a map or JSON object omits a key that other source rows have, as Spark
     * does. By default the merge throws {@link BadRowException} if that would erase a stored value.
     */
    public MergeBuilder missingKeysAreNull() {
        missingKeysAreNull = true;
        return this;
    }

    /**
     * Masks a column or nested field before it is stored. The mask is saved in the table's schema, so every later write
     * by Silt applies it too. It is {@code hash}, {@code null}, {@code redact}, {@code last4}, {@code email},
     * {@code month}, {@code year}, or a SQL expression of the column.
     *
     * <p>Conditions and clauses see the source after masking. {@link #run} throws {@link InvalidCallException} if the
     * column already has another mask, or the table has rows that were stored without this one.
     *
     * @throws InvalidCallException if an earlier call gave the column another mask
     */
    public MergeBuilder mask(String column, String mask) {
        masking = masking.with(column, mask);
        return this;
    }

    @Override
    Set<String> maskedColumns() {
        return masking.asked().keySet();
    }

    @Override
    public ChangeResult run() {
        refuseMaskingTwice();
        MergeSpec spec = spec();
        return new ChangeResult(run(
                "merge",
                table,
                (transaction, resources) ->
                        ChangeOperation.run(spec, input.apply(transaction), transaction, resources)));
    }

    private MergeSpec spec() {
        String target = Objects.requireNonNullElse(alias, "t");
        if (target.equalsIgnoreCase(sourceAlias)) {
            throw new InvalidCallException(
                    "The table and the source of a merge cannot both be called \"" + target + "\".");
        }
        if (keysOrConditions.isEmpty() && conditions.isEmpty()) {
            throw new InvalidCallException(
                    "A merge needs to know which rows match. Name the key columns with on(...).");
        }
        if (clauses.isEmpty() && deleteWhen == null) {
            throw new InvalidCallException(
                    "A merge needs a clause, such as whenMatchedUpdateAll or whenNotMatchedInsertAll.");
        }
        List<ColumnPath> keys = new ArrayList<>();
        List<Expression> on = new ArrayList<>();
        for (Expression item : keysOrConditions) {
            if (item instanceof Column key
                    && Relations.withoutAlias(Relations.withoutAlias(item, target), sourceAlias)
                            .equals(item)) {
                keys.add(key.path());
            } else {
                on.add(item);
            }
        }
        on.addAll(conditions);
        return new MergeSpec(
                target,
                sourceAlias,
                keys,
                Expressions.and(on),
                List.copyOf(clauses),
                sequence,
                deleteWhen,
                mergeSchema,
                ignoreExtraColumns,
                castValues,
                missingKeysAreNull,
                masking);
    }

    private MergeBuilder add(When when, Expression condition, Action action, List<Assignment> assignments) {
        if (clauses.stream()
                .anyMatch(clause -> clause.when() == when && clause.condition().equals(Expressions.TRUE))) {
            throw new InvalidCallException("Of a merge's WHEN " + when.name().replace('_', ' ')
                    + " clauses, only the last can be without a condition.");
        }
        if (action == Action.SET && assignments.isEmpty()) {
            throw new InvalidCallException("A clause that updates or inserts needs a column to set.");
        }
        clauses.add(new Clause(when, condition, action, assignments));
        return this;
    }

    /** The actions of a clause for existing rows of the table, matched or not matched by source. */
    public sealed class Existing permits Matched {
        private final When when;
        final Expression condition;

        private Existing(When when, Expression condition) {
            this.when = when;
            this.condition = condition;
        }

        /**
         * Updates the rows with SQL assignments such as {@code total = t.total + s.amount, seen = ?}. Other columns
         * keep their values.
         */
        public MergeBuilder update(String assignments, @Nullable Object... parameters) {
            return add(when, condition, Action.SET, Sql.assignments(assignments, parameters));
        }

        /** Updates these columns or fields. Others keep their values. */
        public MergeBuilder update(Map<ColumnPath, Expression> values) {
            return add(when, condition, Action.SET, assignments(values));
        }

        /** Deletes the rows. */
        public MergeBuilder delete() {
            return add(when, condition, Action.DELETE, List.of());
        }
    }

    /** The actions of a WHEN MATCHED clause. */
    public final class Matched extends Existing {
        private Matched(Expression condition) {
            super(When.MATCHED, condition);
        }

        /** Updates every column and struct field that the source has. Others keep their values. */
        public MergeBuilder updateAll() {
            return add(When.MATCHED, condition, Action.SET_ALL, List.of());
        }
    }

    /** The actions of a WHEN NOT MATCHED clause. */
    public final class NotMatched {
        private final Expression condition;

        private NotMatched(Expression condition) {
            this.condition = condition;
        }

        /** Inserts the source row. Columns that it lacks get their default or generated value, or else null. */
        public MergeBuilder insertAll() {
            return add(When.NOT_MATCHED, condition, Action.SET_ALL, List.of());
        }

        /**
         * Inserts a row from SQL assignments such as {@code id = s.id, total = s.amount}. Other columns get their
         * default or generated value, or else null.
         */
        public MergeBuilder insert(String assignments, @Nullable Object... parameters) {
            return add(When.NOT_MATCHED, condition, Action.SET, Sql.assignments(assignments, parameters));
        }

        /** Inserts a row with these values. Other columns get their default or generated value, or else null. */
        public MergeBuilder insert(Map<ColumnPath, Expression> values) {
            return add(When.NOT_MATCHED, condition, Action.SET, assignments(values));
        }
    }
}
