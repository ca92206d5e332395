package dev.silt.table;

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
 * SQL's MERGE. In expressions the table is {@code t} and the source is {@code s}. Of the clauses for a row, the first
 * whose condition holds applies. Two source rows that would change one row of the table are an error.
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

    /** The name by which expressions qualify the source's columns, in place of {@code s}. */
    public MergeBuilder sourceAlias(String name) {
        sourceAlias = name;
        return this;
    }

    /** Rows match if all of these hold. Each is a column that both sides have, or a condition such as {@code t.id <=> s.key}. */
    public MergeBuilder on(String... keys) {
        for (String key : keys) {
            keysOrConditions.add(Sql.expression(key));
        }
        return this;
    }

    /** Adds a condition for a match, with a parameter for each {@code ?}. */
    public MergeBuilder onCondition(String condition, @Nullable Object... parameters) {
        return on(Sql.expression(condition, parameters));
    }

    /** Adds a condition for a match. */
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
     * Lets the row with the highest value in a column win. Of the source's rows for a key only that one counts, on a tie
     * the last; and it changes the table's row only if its value is higher than the one there. Deletes are remembered
     * for {@code delta.deletedFileRetentionDuration}, and a row that is not later than its key's delete is not inserted.
     * Of several columns the first that differs decides, as with a log's file and then the position in it.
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

    /** A source row that meets this, or an earlier such condition, deletes its match, before any clause, and is never inserted. The columns that it reads are not added to the table. */
    public MergeBuilder deleteWhen(String condition, @Nullable Object... parameters) {
        return deleteWhen(Sql.expression(condition, parameters));
    }

    /** As {@link #deleteWhen(String, Object...)}. */
    public MergeBuilder deleteWhen(Expression condition) {
        deleteWhen = deleteWhen == null ? condition : deleteWhen.or(condition);
        return this;
    }

    /** Adds the source's new columns that a clause stores to the table, nested ones too. */
    public MergeBuilder mergeSchema() {
        mergeSchema = true;
        return this;
    }

    /** Lets update-all and insert-all drop source columns that the table lacks and no expression reads, as Spark does. */
    public MergeBuilder ignoreExtraColumns() {
        ignoreExtraColumns = true;
        return this;
    }

    /**
     * Lets update-all and insert-all cast as SQL's {@code *} does, so that {@code '7'} and {@code 7.5} both become the
     * INT 7. Without it a value must fit its column unchanged, as in a write.
     */
    public MergeBuilder castValues() {
        castValues = true;
        return this;
    }

    /**
     * Lets update-all store null where a map or JSON object leaves out a key that others have, as Spark does. Without it
     * the merge throws {@link dev.silt.columnar.BadRowException} if that would erase a stored value.
     */
    public MergeBuilder missingKeysAreNull() {
        missingKeysAreNull = true;
        return this;
    }

    /**
     * Masks a column or a nested field before it is stored, now and in every later write by Silt. The mask is {@code hash},
     * {@code null}, {@code redact}, {@code last4}, {@code email}, {@code month}, {@code year}, or a SQL expression of the
     * column. The run throws {@link InvalidCallException} if the column has another mask, or raw values in rows that stay. Conditions and clauses see the masked source.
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

    /** What to do with rows of the table. */
    public sealed class Existing permits Matched {
        private final When when;
        final Expression condition;

        private Existing(When when, Expression condition) {
            this.when = when;
            this.condition = condition;
        }

        /** Assignments such as {@code total = t.total + s.amount, seen = ?}. Other columns keep their values. */
        public MergeBuilder update(String assignments, @Nullable Object... parameters) {
            return add(when, condition, Action.SET, Sql.assignments(assignments, parameters));
        }

        /** Gives columns or fields new values. Others keep theirs. */
        public MergeBuilder update(Map<ColumnPath, Expression> values) {
            return add(when, condition, Action.SET, assignments(values));
        }

        /** Deletes the rows. */
        public MergeBuilder delete() {
            return add(when, condition, Action.DELETE, List.of());
        }
    }

    /** What to do with rows of the table that have a source row. */
    public final class Matched extends Existing {
        private Matched(Expression condition) {
            super(When.MATCHED, condition);
        }

        /** Takes every column and struct field that the source has. Others keep their values. */
        public MergeBuilder updateAll() {
            return add(When.MATCHED, condition, Action.SET_ALL, List.of());
        }
    }

    /** What to do with source rows that have no match. */
    public final class NotMatched {
        private final Expression condition;

        private NotMatched(Expression condition) {
            this.condition = condition;
        }

        /** Takes every column that the source has. Others are null. */
        public MergeBuilder insertAll() {
            return add(When.NOT_MATCHED, condition, Action.SET_ALL, List.of());
        }

        /** Assignments such as {@code id = s.id, total = s.amount}. Other columns are null. */
        public MergeBuilder insert(String assignments, @Nullable Object... parameters) {
            return add(When.NOT_MATCHED, condition, Action.SET, Sql.assignments(assignments, parameters));
        }

        /** Inserts a row with these values. Other columns are null. */
        public MergeBuilder insert(Map<ColumnPath, Expression> values) {
            return add(When.NOT_MATCHED, condition, Action.SET, assignments(values));
        }
    }
}
