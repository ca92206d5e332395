package dev.silt.table.masks;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.MaskedColumns;
import io.delta.kernel.types.StructField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites and checks conditions, keys and joins on masked columns. A hashed column still identifies rows, and can be
 * searched by hashing the raw value. No other mask allows either.
 */
public final class MaskedConditions {
    private static final Set<String> EQUALITIES = Set.of("=", "<=>", "!=", "in");
    private static final Set<String> NULL_TESTS = Set.of("isnull", "isnotnull");

    private final Map<ColumnPath, StructField> masked;

    public MaskedConditions(TableMetadata table) {
        masked = MaskedColumns.any(table) ? MaskedColumns.of(table.schema()) : Map.of();
    }

    /** Replaces each literal that the condition compares for equality with a hashed column by its hash. */
    public Expression withHashes(Expression condition, Masking masking) {
        if (masked.isEmpty()) {
            return condition;
        }
        ColumnPath column = hashedColumn(condition);
        if (column == null) {
            return Rewrite.arguments(condition, argument -> withHashes(argument, masking));
        }
        UnaryOperator<String> hasher = FieldMask.key(column, Objects.requireNonNull(masked.get(column)), masking.key())
                .hasher();
        return Rewrite.arguments(
                condition,
                argument -> argument instanceof Literal literal
                        ? new Literal(hashed(literal.value(), hasher), true)
                        : argument);
    }

    /** Refuses a condition that is meant to find a person's rows, if a mask would make it miss them. */
    public void requireFindsRawValues(Expression condition) {
        if (condition instanceof Column column && masked.containsKey(column.path())) {
            requireKey(column.path());
            throw new InvalidCallException(
                    "Column \"" + column.path() + "\" is hashed, so only = and IN with whole values find its rows.");
        } else if (hashedColumn(condition) == null && !isNullTest(condition)) {
            condition.arguments().forEach(this::requireFindsRawValues);
        }
    }

    /** Refuses a key whose mask gives different rows the same value. */
    public void requireKey(ColumnPath column) {
        StructField field = masked.get(column);
        requireKey(column, field == null ? null : MaskedColumns.mask(field));
    }

    /** As {@link #requireKey(ColumnPath)}, for a column that has this mask or is to get it. */
    public static void requireKey(ColumnPath column, @Nullable String mask) {
        if (mask != null && MaskKind.of(mask) != MaskKind.HASH) {
            throw new InvalidCallException("Column \"" + column + "\" cannot identify rows, since its mask gives"
                    + " different values the same result. Use another column, or the mask hash.");
        }
    }

    /** Refuses a sequence column with a mask, since none keeps the order of the values. */
    public void requireOrder(ColumnPath column) {
        if (masked.containsKey(column)) {
            throw new InvalidCallException(
                    "Column \"" + column + "\" is masked, so it cannot tell which row is later.");
        }
    }

    /**
     * Refuses an ON condition that uses a masked column, unless it equates a hashed one with the source's of that name.
     */
    public void requireJoin(Expression on, String target, String source) {
        if (masked.isEmpty() || isNullTest(on)) {
            return;
        }
        List<Expression> sides = on.arguments();
        if (on instanceof Call call
                && (call.name().equals("=") || call.name().equals("<=>"))
                && sides.size() == 2
                && sides.get(0) instanceof Column left
                && sides.get(1) instanceof Column right) {
            ColumnPath column = withoutAlias(left.path(), target, source);
            if (column.toString()
                    .equalsIgnoreCase(withoutAlias(right.path(), target, source).toString())) {
                requireKey(column);
                return;
            }
        }
        if (on instanceof Column used && masked.containsKey(withoutAlias(used.path(), target, source))) {
            ColumnPath column = withoutAlias(used.path(), target, source);
            requireKey(column);
            throw new InvalidCallException("Column \"" + column + "\" is hashed, so a merge can match it only with the"
                    + " source's column of the same name, by = or <=>.");
        }
        sides.forEach(side -> requireJoin(side, target, source));
    }

    private static ColumnPath withoutAlias(ColumnPath path, String target, String source) {
        List<String> names = path.names();
        return names.size() > 1
                        && (names.get(0).equalsIgnoreCase(target)
                                || names.get(0).equalsIgnoreCase(source))
                ? new ColumnPath(names.subList(1, names.size()))
                : path;
    }

    /** The column, if this compares one hashed column with nothing but literals. */
    private @Nullable ColumnPath hashedColumn(Expression condition) {
        if (!(condition instanceof Call call && EQUALITIES.contains(call.name()))) {
            return null;
        }
        List<Expression> others = call.arguments().stream()
                .filter(argument -> !(argument instanceof Literal))
                .toList();
        if (others.size() != 1 || !(others.get(0) instanceof Column column)) {
            return null;
        }
        StructField field = masked.get(column.path());
        return field != null && MaskKind.of(field) == MaskKind.HASH ? column.path() : null;
    }

    private static boolean isNullTest(Expression condition) {
        return condition instanceof Call call && NULL_TESTS.contains(call.name());
    }

    private static @Nullable Object hashed(@Nullable Object value, UnaryOperator<String> hasher) {
        if (value instanceof List<?> values) {
            List<@Nullable Object> hashes = new ArrayList<>();
            values.forEach(each -> hashes.add(hashed(each, hasher)));
            return hashes;
        }
        return value == null || value.equals("") ? value : hasher.apply(value.toString());
    }
}
