package dev.silt.sql.parser;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that gives rows, as written: no name in it has been looked up. */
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
        /** All columns of a query. */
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

    /** {@code now} is the time of the statement, which a view takes over. */
    record Table(TableName name, @Nullable AsOf asOf, Instant now) implements Query {}

    /** A query in which each definition, by its alias, is known to the later ones and to the body. */
    record With(List<Relation> definitions, Query body) implements Query {}

    /** A query under a name, which may be empty, and with new names for all of its columns or none. */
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
        /** The same direction for another value. */
        public Ordering by(Expression other) {
            return new Ordering(other, descending, nullsFirst);
        }
    }

    /** A version, or else a timestamp. */
    record AsOf(boolean isVersion, Expression value) {}
}
