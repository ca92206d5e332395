package dev.silt.sql.parser;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The syntax tree of a query. Its table and column names are not yet resolved. */
public sealed interface Query {
    /** A SELECT. Without FROM, {@code from} is one row of no columns. */
    record Select(
            boolean distinct,
            List<Item> items,
            Relation from,
            @Nullable Expression where,
            List<Expression> groupBy,
            @Nullable Expression having,
            Tail tail)
            implements Query {
        /** Returns {@code SELECT * FROM from}. */
        public static Select all(Relation from, boolean distinct, Tail tail) {
            return new Select(distinct, List.of(new Star(List.of(), List.of())), from, null, List.of(), null, tail);
        }
    }

    record UnionAll(List<Query> parts) implements Query {}

    record Rows(List<List<Expression>> rows) implements Query {}

    /** {@code range(start, end, step)}, with one to three arguments. */
    record Range(List<Expression> arguments) implements Query {}

    /** {@code table_changes}, from a version or time to another, or else to the latest version. */
    record Changes(
            TableName name, Expression first, @Nullable Expression last) implements Query {}

    /** A table, view or file by name. {@code now} is the statement's time, which {@code now()} gives inside a view. */
    record Table(TableName name, @Nullable AsOf asOf, Instant now) implements Query {}

    /** A WITH. Each definition is visible, by its alias, to the later definitions and to the body. */
    record With(List<Relation> definitions, Query body) implements Query {}

    /** A query with an alias, which may be empty. {@code columns} renames all of its columns, unless it is empty. */
    record Relation(Query query, String alias, List<String> columns) {
        public static Relation of(Query query) {
            return new Relation(query, "", List.of());
        }
    }

    /** An entry of a select list. */
    sealed interface Item {}

    /** {@code qualifier.* EXCEPT (except)}, where either list may be empty. */
    record Star(List<String> qualifier, List<ColumnPath> except) implements Item {}

    record Named(Expression value, String name) implements Item {}

    /** {@code explode(value)} or {@code explode_outer(value)}. {@code names} is empty if none are given. */
    record Explode(Expression value, boolean outer, List<String> names) implements Item {}

    /** {@code row_number() OVER (PARTITION BY partition ORDER BY order)}. */
    record RowNumber(List<Expression> partition, List<Ordering> order, String name) implements Item {}

    /** ORDER BY, LIMIT and OFFSET. */
    record Tail(
            List<Ordering> order,
            @Nullable Expression limit,
            @Nullable Expression offset) {
        public static final Tail NONE = new Tail(List.of(), null, null);
    }

    record Ordering(Expression value, boolean descending, boolean nullsFirst) {
        /** Returns an ordering by another value, with the same direction and null order. */
        public Ordering by(Expression other) {
            return new Ordering(other, descending, nullsFirst);
        }
    }

    /** VERSION AS OF if {@code isVersion}, and otherwise TIMESTAMP AS OF. */
    record AsOf(boolean isVersion, Expression value) {}
}
