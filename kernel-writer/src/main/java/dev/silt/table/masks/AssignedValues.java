package dev.silt.table.masks;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Conversion;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.MaskedColumns;
import io.delta.kernel.types.StructField;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which values of an update or insert must be masked. A value that is only copied is masked already. */
public final class AssignedValues {
    private AssignedValues() {}

    /**
     * The masks for the rows that some assignments make.
     *
     * @param values the value of each top-level column that is set. Their columns start with the alias of the table or
     *     of a merge's source, both of which are masked already.
     */
    public static RowMasks masks(Masking masking, TableMetadata table, Map<String, Expression> values) {
        if (!MaskedColumns.any(table)) {
            return RowMasks.NONE;
        }
        Map<ColumnPath, StructField> masked = MaskedColumns.of(table.schema());
        return RowMasks.of(table.schema(), masking.key(), path -> {
            Expression value = values.get(path.names().get(0));
            value = value == null
                    ? null
                    : field(value, path.names().subList(1, path.names().size()));
            if (value == null || (value instanceof Column column && isAt(column.path(), path, true))) {
                return false;
            }
            if (MaskKind.of(Objects.requireNonNull(masked.get(path))) == MaskKind.EXPRESSION
                    && ExpressionTrees.columns(value).stream().anyMatch(used -> isAt(used, path, false))) {
                throw new InvalidCallException("Column \"" + path + "\" cannot be computed from itself, since its"
                        + " expression would mask it twice. Set it to the source's column alone, or to a new value.");
            }
            return true;
        });
    }

    /** The part of a value that ends up in a field, as far as it can be told. Null if the field is left out. */
    private static @Nullable Expression field(Expression value, List<String> names) {
        if (value instanceof Conversion cast) {
            // Only a column's own value counts as copied. A cast struct may pair its fields by position.
            return names.isEmpty() && cast.value() instanceof Column ? cast.value() : value;
        } else if (names.isEmpty()) {
            return value;
        } else if (value instanceof Column column) {
            return field(Expressions.column(column.path().child(names.get(0))), names.subList(1, names.size()));
        } else if (!(value instanceof Call call && call.name().equals("named_struct"))) {
            return value;
        }
        List<Expression> arguments = value.arguments();
        for (int i = 0; i + 1 < arguments.size(); i += 2) {
            if (!(arguments.get(i) instanceof Literal name)) {
                return value;
            } else if (names.get(0).equalsIgnoreCase(String.valueOf(name.value()))) {
                return field(arguments.get(i + 1), names.subList(1, names.size()));
            }
        }
        return null;
    }

    /**
     * Whether a path with an alias names this field or, unless {@code exactly}, a struct or collection that contains
     * it.
     */
    private static boolean isAt(ColumnPath qualified, ColumnPath field, boolean exactly) {
        List<String> names = qualified.names().subList(1, qualified.names().size());
        boolean same = exactly
                ? names.size() == field.names().size()
                : names.size() <= field.names().size();
        for (int i = 0; same && i < names.size(); i++) {
            same = names.get(i).equalsIgnoreCase(field.names().get(i));
        }
        return same;
    }
}
