package dev.silt.columnar.eval;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Handles CHAR columns and columns with a collation, which Spark records in a field's metadata and does not compare by
 * their bytes alone. Silt pads CHAR values as Spark does, and refuses collations.
 */
final class CharAndCollation {
    private static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";
    private static final String COLLATIONS = "__COLLATIONS";
    private static final Pattern CHAR = Pattern.compile("(?i)char\\((\\d{1,9})\\)");

    private CharAndCollation() {}

    /** Returns the entries of a field's metadata that hold its CHAR or VARCHAR type and its collations. */
    static FieldMetadata metadata(StructField field) {
        FieldMetadata.Builder kept = FieldMetadata.builder();
        if (field.getMetadata().get(DECLARED_TYPE) instanceof String declared) {
            kept.putString(DECLARED_TYPE, declared);
        }
        if (field.getMetadata().get(COLLATIONS) instanceof FieldMetadata collations) {
            kept.putFieldMetadata(COLLATIONS, collations);
        }
        return kept.build();
    }

    /** Refuses a column that has a collation, or holds a field that has one. */
    static void refuseCollation(ColumnNode column) {
        if (hasCollation(column.field)) {
            throw new UnsupportedFeatureException("Silt cannot compare or compute with \"" + column.path
                    + "\", which has a collation. It can be selected; to compare a string's bytes, cast it to STRING.");
        }
    }

    /**
     * Pads the operands of a comparison as Spark does: if a CHAR column is compared only with string literals and other
     * CHAR columns, all are padded with spaces to the longest length.
     */
    static List<Expression> padded(List<Expression> sides, Function<Column, Node> resolve) {
        int width = 0;
        boolean hasChar = false;
        for (Expression side : sides) {
            if (side instanceof Column column && resolve.apply(column) instanceof ColumnNode node) {
                int length = charLength(node.field);
                if (length < 0) {
                    return sides;
                }
                hasChar = true;
                width = Math.max(width, length);
            } else if (side instanceof Literal literal && length(literal.value()) >= 0) {
                width = Math.max(width, length(literal.value()));
            } else {
                return sides;
            }
        }
        int longest = width;
        return hasChar
                ? sides.stream().flatMap(side -> pad(side, longest).stream()).toList()
                : sides;
    }

    /** Pads one operand, or each value of a list that was given as one parameter of an IN. */
    private static List<Expression> pad(Expression side, int width) {
        List<?> values =
                side instanceof Literal literal && literal.value() instanceof List<?> list ? list : List.of(side);
        return values.stream()
                .map(value -> Expressions.call("rpad", value, width, " "))
                .toList();
    }

    /** The length in characters of a string, or of the longest in a list; 0 for null, and -1 for any other value. */
    private static int length(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().anyMatch(element -> length(element) < 0)
                    ? -1
                    : list.stream().mapToInt(CharAndCollation::length).max().orElse(0);
        }
        return value instanceof String text ? text.codePointCount(0, text.length()) : value == null ? 0 : -1;
    }

    private static int charLength(StructField field) {
        if (!(field.getMetadata().get(DECLARED_TYPE) instanceof String declared)) {
            return -1;
        }
        var match = CHAR.matcher(declared);
        return match.matches() ? Integer.parseInt(match.group(1)) : -1;
    }

    private static boolean hasCollation(StructField field) {
        return field.getMetadata().contains(COLLATIONS) || holdsCollation(field.getDataType());
    }

    private static boolean holdsCollation(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream().anyMatch(CharAndCollation::hasCollation);
        } else if (type instanceof ArrayType array) {
            return holdsCollation(array.getElementType());
        }
        return type instanceof MapType map && (holdsCollation(map.getKeyType()) || holdsCollation(map.getValueType()));
    }
}
