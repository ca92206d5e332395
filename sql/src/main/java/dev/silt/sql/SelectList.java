package dev.silt.sql;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Script;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.plan.AggregateFunctions;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** Parses a select list without a statement around it, such as {@code * EXCEPT (raw), lower(email) AS email_key}. */
@Internal
public final class SelectList {
    private SelectList() {}

    /** Returns a uniquely named expression for each output column. Aggregates, explode and row_number are refused. */
    public static List<Query.Named> of(String text, StructType input) {
        if (!(Script.single("SELECT " + text) instanceof Statement.Read read
                && read.query() instanceof Query.Select select
                && select.equals(bare(select.items())))) {
            throw new InvalidCallException("\"" + text + "\" is more than a select list. Give only columns and"
                    + " expressions, such as id, lower(email) AS email.");
        }
        Scope scope = new Scope("", input);
        List<Query.Named> columns = new ArrayList<>();
        for (Query.Item item : select.items()) {
            if (item instanceof Query.Named named) {
                columns.add(new Query.Named(
                        AggregateFunctions.refuseIn("a list that is computed row by row", scope.resolve(named.value())),
                        named.name()));
            } else if (item instanceof Query.Star star) {
                columns.addAll(scope.expand(star));
            } else {
                throw new InvalidCallException("This select list makes one row of each row, so it cannot have "
                        + (item instanceof Query.Explode ? "explode" : "row_number")
                        + ". Use that in a SQL INSERT or MERGE.");
            }
        }
        Planner.requireDistinct(columns.stream().map(Query.Named::name).toList(), "The select list");
        return columns;
    }

    /** Returns the names of the columns that a valid select list gives explicitly, rather than through a star. */
    public static List<String> names(String text) {
        return ((Query.Select) ((Statement.Read) Script.single("SELECT " + text)).query())
                .items().stream()
                        .filter(Query.Named.class::isInstance)
                        .map(item -> ((Query.Named) item).name())
                        .toList();
    }

    private static Query.Select bare(List<Query.Item> items) {
        Query.Relation nothing = Query.Relation.of(new Query.Rows(List.of(List.of())));
        return new Query.Select(false, items, nothing, null, List.of(), null, Query.Tail.NONE);
    }
}
