package dev.silt.table.masks;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.task.CurrentOperation;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the values of one field into masked ones. Null stays null, and empty text stays empty. */
final class FieldMask {
    private static final String HIDDEN = "***";
    private static final int PART_ROWS = 2048;
    private static final String VALUE = "value";
    private static final Pattern DOMAIN = Pattern.compile("@[\\p{L}\\p{N}.-]+");

    private FieldMask() {}

    /** The mask of a field, for any number of threads. Throws if it needs a key and this is not the right one. */
    static UnaryOperator<Vector> of(ColumnPath path, StructField field, @Nullable String key) {
        MaskKind kind = MaskKind.of(field);
        return switch (kind) {
            case HASH -> {
                MaskKey secret = key(path, field, key);
                yield values -> text(values, secret::hasher);
            }
            case REDACT -> values -> text(values, () -> value -> HIDDEN);
            case LAST4 -> values -> text(values, () -> FieldMask::last4);
            case EMAIL -> values -> text(values, () -> FieldMask::email);
            case NULL -> values -> Vector.repeat(values.type(), null, values.size());
            case MONTH, YEAR ->
                computed(Expressions.call("date_trunc", kind.word(), Expressions.column(VALUE)), field.getDataType());
            case EXPRESSION ->
                computed(Sql.formula(Objects.requireNonNull(MaskedColumns.mask(field))), field.getDataType());
        };
    }

    /** The key of a hashed field. */
    static MaskKey key(ColumnPath path, StructField field, @Nullable String given) {
        MaskKey key = new MaskKey(given, path);
        if (!key.check().equals(field.getMetadata().get(MaskedColumns.KEY_CHECK))) {
            throw new InvalidCallException("Column \"" + path + "\" was hashed with another key, so new hashes would"
                    + " not match the stored ones. Give the table's own key in SILT_MASK_KEY or to the context.");
        }
        return key;
    }

    /** Binds an expression in which every column stands for the field's value, whatever the field is called by now. */
    static Evaluator bind(Expression formula, DataType type) {
        return Evaluator.bind(
                Rewrite.columns(formula, path -> Expressions.column(VALUE)), new StructType().add(VALUE, type));
    }

    private static UnaryOperator<Vector> computed(Expression formula, DataType type) {
        StructType schema = new StructType().add(VALUE, type);
        Evaluator evaluator = bind(formula.cast(type), type);
        return values -> values.nullCount() == values.size()
                ? Vector.repeat(type, null, values.size())
                : evaluator.evaluate(Batch.of(schema, Cast.to(values, type))).masked(values.validity());
    }

    /** Masks parts of the rows in parallel. Each part gets its own function from {@code mask}. */
    private static Vector text(Vector values, Supplier<UnaryOperator<String>> mask) {
        if (values instanceof ListVector list && list.kind() == Kind.ARRAY) {
            return list.withElements(text(list.elements(), mask));
        }
        if (values.nullCount() == values.size()) {
            return Vector.repeat(StringType.STRING, null, values.size());
        }
        if (values.kind() != Kind.STRING && !Cast.isIntegral(values.kind())) {
            throw new BadInputException(MaskedErrors.NOT_TEXT + ".");
        }
        BytesVector text = (BytesVector) Cast.to(values, StringType.STRING);
        List<Slice> parts = CurrentOperation.map((text.size() - 1) / PART_ROWS + 1, part -> {
            int from = part * PART_ROWS;
            return Slice.of(text(text, from, from + Math.min(PART_ROWS, text.size() - from), mask.get()));
        });
        return parts.size() == 1 ? parts.get(0).vector() : Concat.of(StringType.STRING, parts);
    }

    private static Vector text(BytesVector text, int from, int to, UnaryOperator<String> mask) {
        BytesBuilder masked = new BytesBuilder(StringType.STRING, to - from);
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                masked.appendNull();
            } else {
                String value = text.getString(row);
                masked.append(value.isEmpty() ? value : mask.apply(value));
            }
        }
        return masked.build();
    }

    private static String last4(String value) {
        return value.codePointCount(0, value.length()) <= 4
                ? HIDDEN
                : HIDDEN + value.substring(value.offsetByCodePoints(value.length(), -4));
    }

    private static String email(String value) {
        int at = value.lastIndexOf('@');
        return at > 0 && DOMAIN.matcher(value).region(at, value.length()).matches()
                ? value.substring(0, value.offsetByCodePoints(0, 1)) + HIDDEN + value.substring(at)
                : HIDDEN;
    }
}
