package dev.silt.table.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and prints SQL's expressions, types and lists of columns. Text that is only plain column names does not load the parser. */
public final class Sql {
    /** The key, in a field's metadata, of the formula of a generated column. */
    public static final String GENERATION_EXPRESSION = "delta.generationExpression";

    /** The key of a column's default, as SQL text. */
    public static final String CURRENT_DEFAULT = InputSchemas.CURRENT_DEFAULT;

    /** The key of an identity column's first id. */
    public static final String IDENTITY_START = "delta.identity.start";

    /** The key of the distance between an identity column's ids. */
    public static final String IDENTITY_STEP = "delta.identity.step";

    /** The key that says whether rows may bring their own ids. */
    public static final String IDENTITY_ALLOWS_INSERT = "delta.identity.allowExplicitInsert";

    /** {@code f(DISTINCT x)} is the call {@code f(distinct(x))}. */
    public static final String DISTINCT = "distinct";

    /** {@code f(x) FILTER (WHERE c)} is the call {@code filtered(f(x), c)}. */
    public static final String FILTER = "filtered";

    /** The key of a column's metadata under which Spark notes a type that has CHAR or VARCHAR in it. */
    public static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

    private Sql() {}

    /**
     * An expression with a value for each {@code ?}. A collection may stand for the list of an IN, as in {@code id IN
     * (?)}. {@code now()} and {@code current_date()} become the time of this call.
     */
    public static Expression expression(String text, @Nullable Object... parameters) {
        ColumnPath column = parameters.length == 0 ? PlainNames.path(text) : null;
        return column != null ? Expressions.column(column) : new SqlReader(text, parameters).expression();
    }

    /** An expression without parameters, in which {@code now()} and {@code current_date()} give this time. */
    public static Expression expressionAt(String text, Instant time) {
        return new SqlReader(text).at(time).expression();
    }

    /** An expression that a table is to store, which can have no parameter and cannot depend on the time. */
    public static Expression formula(String text) {
        return new SqlReader(text).stored().expression();
    }

    /** As {@link #assignments}, with a {@link #formula} for each value. */
    public static List<Assignment> formulas(String text) {
        return PlainNames.paths(text) != null
                ? assignments(text)
                : new SqlReader(text).stored().assignments();
    }

    /** One column, such as {@code id} or {@code location.x}. */
    public static ColumnPath column(String text) {
        if (expression(text) instanceof Column column) {
            return column.path();
        }
        throw new InvalidCallException("\"" + text + "\" is not the name of a column.");
    }

    /** Columns such as {@code id BIGINT NOT NULL, tags ARRAY<STRING> COMMENT 'free text'}. */
    public static StructType schema(String ddl) {
        return new SqlReader(ddl).schema();
    }

    public static DataType type(String text) {
        return new SqlReader(text).type();
    }

    /** A list such as {@code id, location.x}. Blank text is an empty list. */
    public static List<ColumnPath> columns(String text) {
        List<ColumnPath> plain = PlainNames.paths(text);
        return plain != null ? plain : new SqlReader(text).columns();
    }

    /** A list such as {@code device, ts DESC NULLS FIRST}. Nulls count as smallest unless it says otherwise. */
    public static List<SortKey> sortKeys(String text) {
        List<SortKey> plain = PlainNames.sortKeys(text);
        return plain != null ? plain : new SqlReader(text).sortKeys();
    }

    /** A list such as {@code region, dt = date(ts)}. Blank text is an empty list. */
    public static List<Assignment> assignments(String text, @Nullable Object... parameters) {
        List<ColumnPath> plain = parameters.length == 0 ? PlainNames.paths(text) : null;
        if (plain == null) {
            return new SqlReader(text, parameters).assignments();
        }
        List<Assignment> assignments = new ArrayList<>();
        for (ColumnPath column : plain) {
            assignments.add(new Assignment(column, null));
        }
        return assignments;
    }

    /** SQL that Silt and Spark read back with the same meaning. Parameters appear as literals. */
    public static String text(Expression expression) {
        return SqlText.of(expression, false);
    }

    /** As {@link #text(Expression)}, with {@code ?} for each parameter: for a table's history. */
    public static String textWithoutParameters(Expression expression) {
        return SqlText.of(expression, true);
    }

    /** The text to store under {@link #GENERATION_EXPRESSION}. Refuses a function that Spark does not allow there. */
    public static String generationText(Expression formula) {
        StoredFormulas.refuseVariantFunctions(formula);
        return constraintText(formula);
    }

    /** The text to store for a CHECK constraint. Refuses a function that Spark does not allow there. */
    public static String constraintText(Expression condition) {
        return text(StoredFormulas.portable(condition));
    }

    /** The text that {@link #sortKeys} reads. */
    public static String text(List<SortKey> keys) {
        List<String> parts = new ArrayList<>();
        for (SortKey key : keys) {
            String nulls =
                    key.nullsFirst() != key.descending() ? "" : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
            parts.add(SqlText.path(key.column()) + (key.descending() ? " DESC" : "") + nulls);
        }
        return String.join(", ", parts);
    }
}
