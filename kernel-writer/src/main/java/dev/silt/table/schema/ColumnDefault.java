package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The value that a column takes in a new row that leaves it out. Safe for many threads. */
public final class ColumnDefault {
    private static final StructType NO_COLUMNS = new StructType();

    private final StructField column;

    /** Bound on first use, so that a default which Silt cannot compute stops only the writes that need it. */
    private volatile @Nullable Bound bound;

    /**
     * {@code time} is what {@code now()} gives in the evaluator, or null if the default does not depend on the time.
     */
    private record Bound(Evaluator evaluator, @Nullable Instant time) {}

    ColumnDefault(StructField column) {
        this.column = column;
    }

    /** The SQL text of a column's default, or null if it has none. */
    public static @Nullable String text(StructField column) {
        return column.getMetadata().get(Sql.CURRENT_DEFAULT) instanceof String text ? text : null;
    }

    /** Whether some column has a default. */
    public static boolean isIn(StructType schema) {
        return schema.fields().stream().anyMatch(column -> text(column) != null);
    }

    /** The column with another default, or with none if {@code text} is null. */
    public static StructField set(StructField column, @Nullable String text) {
        FieldMetadata.Builder metadata = FieldMetadata.builder().fromMetadata(column.getMetadata());
        return column.withNewMetadata(
                (text == null ? metadata.remove(Sql.CURRENT_DEFAULT) : metadata.putString(Sql.CURRENT_DEFAULT, text))
                        .build());
    }

    /** Whether a value is SQL's keyword {@code DEFAULT}. As in Spark, a column of that name comes first. */
    public static boolean isKeyword(@Nullable Expression value, StructType columnsInScope) {
        return isKeyword(value) && SchemaRules.indexOf(columnsInScope, "default") < 0;
    }

    /** Whether a value is SQL's keyword {@code DEFAULT}, where no column is in scope. */
    public static boolean isKeyword(@Nullable Expression value) {
        return value instanceof Column column
                && column.path().names().size() == 1
                && column.path().last().equalsIgnoreCase("default");
    }

    /**
     * What {@code DEFAULT} stands for at some time: the column's default in its type, or a bare NULL if it has none.
     */
    public static Expression expression(StructField column, Instant time) {
        String text = text(column);
        try {
            return text == null ? Expressions.literal(null) : checked(column, text, time);
        } catch (SiltException e) {
            throw new UnsupportedFeatureException("Silt cannot compute the default of \"" + column.getName() + "\" ("
                    + text + "). " + e.getMessage() + " Give the column a value, or another default.");
        }
    }

    /** Refuses the defaults that a change of schema adds, unless both Silt and Spark can compute them. */
    public static void validateAdded(StructType before, StructType after) {
        for (StructField column : after.fields()) {
            String text = text(column);
            int index = text == null ? -1 : SchemaRules.indexOf(before, column.getName());
            boolean kept = index >= 0
                    && Objects.equals(text, text(before.at(index)))
                    && Types.equal(column.getDataType(), before.at(index).getDataType());
            if (text != null && !kept) {
                try {
                    validate(column, text);
                } catch (SiltException e) {
                    throw new InvalidCallException(
                            "Column \"" + column.getName() + "\" cannot have the default " + text + ". "
                                    + e.getMessage(),
                            e);
                }
            }
        }
    }

    /** A vector of the default for {@code rows} rows, in which {@code now()} is {@code time}. */
    Vector values(int rows, Instant time) {
        Bound known = bound;
        if (known == null || (known.time != null && !known.time.equals(time))) {
            Expression value = expression(column, time);
            boolean usesTime = known != null || !value.equals(expression(column, Instant.EPOCH));
            known = new Bound(Evaluator.bind(value, NO_COLUMNS), usesTime ? time : null);
            bound = known;
        }
        return known.evaluator.evaluate(new Batch(NO_COLUMNS, rows, List.of()));
    }

    private static Expression checked(StructField column, String text, Instant time) {
        Expression value = Sql.expressionAt(text, time).cast(column.getDataType());
        if (!ExpressionTrees.columns(value).isEmpty()) {
            throw new InvalidCallException("A default cannot read a column. Put text in single quotes.");
        }
        Evaluator.bind(value, NO_COLUMNS);
        return value;
    }

    private static void validate(StructField column, String text) {
        if (GeneratedColumns.isGenerated(column) || IdentityColumn.of(column) != null) {
            throw new InvalidCallException("Its values are generated.");
        }
        if (column.getMetadata().contains(MaskedColumns.KEY_CHECK)) {
            throw new InvalidCallException(
                    "Its values are hashed, and a default is not, so no delete or merge would find its rows.");
        }
        Evaluator evaluator = Evaluator.bind(checked(column, text, Instant.now()), NO_COLUMNS);
        if (evaluator.isRandom()) {
            throw new InvalidCallException("Spark allows no default that calls uuid().");
        }
        Vector value = evaluator.evaluate(new Batch(NO_COLUMNS, 1, List.of()));
        if (column.getDataType() instanceof VariantType && !value.isNull(0)) {
            throw new InvalidCallException("Delta allows a VARIANT no other default than NULL.");
        }
        try {
            Fitter.of(value.type(), column, column.getName()).fit(value, null);
        } catch (BadValueException e) {
            throw e.at(row -> "The value");
        }
    }
}
