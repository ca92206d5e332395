package dev.silt.table.masks;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.schema.SchemaEdits;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that a mask suits a field, and puts it in the field's metadata. */
final class MaskDeclaration {
    private MaskDeclaration() {}

    /** The schema with a mask on a field. A field that has one already must have this one. */
    static StructType add(StructType schema, ColumnPath path, String mask, @Nullable String key) {
        List<String> names = path.names();
        return SchemaEdits.changeFields(schema, names.subList(0, names.size() - 1), fields -> {
            int index = SchemaEdits.position(fields, path.last());
            fields.set(index, masked(fields.get(index), path, mask, key));
        });
    }

    private static StructField masked(StructField field, ColumnPath path, String mask, @Nullable String key) {
        MaskKind kind = MaskKind.of(mask);
        String text = kind == MaskKind.EXPRESSION ? Sql.text(Sql.formula(mask)) : kind.word();
        String stored = MaskedColumns.mask(field);
        if (stored != null && !stored.equals(text)) {
            throw refusal(path, "it has the mask " + stored + ", which cannot be changed. Write to a new table");
        } else if (stored != null) {
            return field;
        } else if (GeneratedColumns.isGenerated(field) || field.getMetadata().contains(Sql.IDENTITY_START)) {
            throw refusal(path, "the table generates it. A generated column is computed from masked values");
        } else if (kind == MaskKind.HASH && ColumnDefault.text(field) != null) {
            throw refusal(path, "it has a default, which would be stored unhashed. Drop the default");
        }
        DataType type = field.getDataType();
        if (kind.isText()) {
            type = asText(type, path);
        } else if (kind == MaskKind.EXPRESSION) {
            checkExpression(Sql.formula(mask), type, path);
        } else if (kind == MaskKind.NULL && !field.isNullable()) {
            throw refusal(path, "it is NOT NULL. Choose another mask than null");
        } else if (kind != MaskKind.NULL && !Cast.isTemporal(Kind.of(type))) {
            throw refusal(
                    path, "it is " + TypeNames.withArticle(type) + ", and " + text + " needs a date or timestamp");
        }
        FieldMetadata.Builder metadata =
                FieldMetadata.builder().fromMetadata(field.getMetadata()).putString(MaskedColumns.MASK, text);
        if (kind == MaskKind.HASH) {
            metadata.putString(MaskedColumns.KEY_CHECK, new MaskKey(key, path).check());
        }
        return new StructField(field.getName(), type, field.isNullable(), metadata.build());
    }

    private static DataType asText(DataType type, ColumnPath path) {
        if (type instanceof ArrayType array) {
            return new ArrayType(asText(array.getElementType(), path), array.containsNull());
        } else if (type instanceof StringType) {
            return type;
        } else if (Cast.isIntegral(Kind.of(type))) {
            return StringType.STRING;
        }
        throw refusal(
                path,
                "it holds " + TypeNames.withArticle(type) + ", and this mask needs text or whole numbers."
                        + " Declare it as a STRING, mask its fields, or use the mask null");
    }

    private static void checkExpression(Expression formula, DataType type, ColumnPath path) {
        if (formula instanceof Column
                || !ExpressionTrees.columns(formula).stream()
                        .allMatch(used -> used.toString().equalsIgnoreCase(path.toString())
                                || used.toString().equalsIgnoreCase(path.last()))) {
            throw refusal(
                    path,
                    "a mask is hash, null, redact, last4, email, month, year, or a SQL expression of that column alone");
        }
        if (Kind.of(type).isNested()) {
            throw refusal(path, "an expression cannot mask a struct, array or map. Mask its fields");
        }
        Evaluator evaluator = FieldMask.bind(formula, type);
        Kind result = Kind.of(evaluator.type());
        if (result != Kind.of(type) && !(Cast.isNumeric(result) && Cast.isNumeric(Kind.of(type)))) {
            throw refusal(
                    path,
                    "it is " + TypeNames.withArticle(type) + ", but the expression gives "
                            + TypeNames.withArticle(evaluator.type()) + ". Cast the result");
        }
    }

    private static InvalidCallException refusal(ColumnPath path, String reason) {
        return new InvalidCallException("Column \"" + path + "\" cannot take this mask: " + reason + ".");
    }
}
