package dev.silt.table.sql;

import dev.silt.columnar.Limits;
import dev.silt.table.sql.ExpressionGrammarParser.ArrayTypeContext;
import dev.silt.table.sql.ExpressionGrammarParser.FieldContext;
import dev.silt.table.sql.ExpressionGrammarParser.FieldOptionContext;
import dev.silt.table.sql.ExpressionGrammarParser.MapTypeContext;
import dev.silt.table.sql.ExpressionGrammarParser.NamedTypeContext;
import dev.silt.table.sql.ExpressionGrammarParser.StructTypeContext;
import dev.silt.table.sql.ExpressionGrammarParser.TypeContext;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Turns parsed types and column lists into Kernel's types. */
final class TypeBuilder {
    private TypeBuilder() {}

    static StructType schema(List<FieldContext> fields) {
        return struct(fields, true);
    }

    /** A cast's target, where the length of a VARCHAR means nothing. */
    static DataType castTarget(TypeContext type) {
        return type instanceof NamedTypeContext named && hasLength(named) ? StringType.STRING : type(type);
    }

    static DataType type(TypeContext type) {
        if (type instanceof ArrayTypeContext array) {
            return new ArrayType(type(array.type()), true);
        } else if (type instanceof MapTypeContext map) {
            return new MapType(type(map.type(0)), type(map.type(1)), true);
        }
        return type instanceof StructTypeContext struct
                ? struct(struct.field(), false)
                : named((NamedTypeContext) type);
    }

    private static StructType struct(List<FieldContext> contexts, boolean topLevel) {
        Set<String> seen = new HashSet<>();
        List<StructField> fields = new ArrayList<>();
        for (FieldContext context : contexts) {
            StructField field = field(context, topLevel);
            if (!seen.add(field.getName().toLowerCase(Locale.ROOT))) {
                throw SqlErrors.at(context.getStart(), "the name \"" + field.getName() + "\" is used twice");
            }
            fields.add(field);
        }
        return new StructType(fields);
    }

    private static StructField field(FieldContext field, boolean topLevel) {
        boolean nullable = true;
        FieldMetadata.Builder metadata = FieldMetadata.builder();
        for (FieldOptionContext option : field.fieldOption()) {
            if (option.NULL() != null) {
                nullable = false;
            } else if (option.COMMENT() != null) {
                metadata.putString("comment", Literals.string(option.STRING().getSymbol()));
            } else if (topLevel) {
                metadata.putString(
                        Sql.GENERATION_EXPRESSION,
                        Sql.generationText(ExpressionBuilder.stored().visit(option.expression())));
            } else {
                throw SqlErrors.at(option.getStart(), "only a top-level column can be generated");
            }
        }
        return new StructField(Literals.name(field.anyName()), type(field.type()), nullable, metadata.build());
    }

    private static DataType named(NamedTypeContext type) {
        Token word = type.WORD().getSymbol();
        DataType named = switch (word.getText().toUpperCase(Locale.ROOT)) {
            case "BOOLEAN" -> BooleanType.BOOLEAN;
            case "TINYINT", "BYTE" -> ByteType.BYTE;
            case "SMALLINT", "SHORT" -> ShortType.SHORT;
            case "INT", "INTEGER" -> IntegerType.INTEGER;
            case "BIGINT", "LONG" -> LongType.LONG;
            case "FLOAT", "REAL" -> FloatType.FLOAT;
            case "DOUBLE" -> DoubleType.DOUBLE;
            case "DECIMAL", "DEC", "NUMERIC" -> decimal(type);
            case "DATE" -> DateType.DATE;
            case "TIMESTAMP", "TIMESTAMP_LTZ" -> TimestampType.TIMESTAMP;
            case "TIMESTAMP_NTZ" -> TimestampNTZType.TIMESTAMP_NTZ;
            case "STRING" -> StringType.STRING;
            case "BINARY" -> BinaryType.BINARY;
            case "VARIANT" -> VariantType.VARIANT;
            case "JSON" -> throw SqlErrors.at(word, "Silt has no type " + word.getText() + "; use VARIANT or STRING");
            case "CHAR", "CHARACTER", "VARCHAR", "TEXT", "TIME", "UUID" ->
                throw SqlErrors.at(word, "Silt has no type " + word.getText() + "; use STRING");
            default -> throw SqlErrors.at(word, "Silt has no type " + word.getText());
        };
        if (!type.NUMBER().isEmpty() && !(named instanceof DecimalType)) {
            throw SqlErrors.at(word, word.getText() + " takes no length");
        }
        return named;
    }

    private static boolean hasLength(NamedTypeContext type) {
        return Set.of("CHAR", "VARCHAR").contains(type.WORD().getText().toUpperCase(Locale.ROOT));
    }

    private static DecimalType decimal(NamedTypeContext type) {
        int precision = digits(type, 0, 10);
        int scale = digits(type, 1, 0);
        if (precision < 1 || precision > Limits.DECIMAL_DIGITS || scale < 0 || scale > precision) {
            throw SqlErrors.at(
                    type.getStart(),
                    "a DECIMAL has 1 to " + Limits.DECIMAL_DIGITS + " digits, and no more than those after the point");
        }
        return new DecimalType(precision, scale);
    }

    private static int digits(NamedTypeContext type, int index, int otherwise) {
        if (index >= type.NUMBER().size()) {
            return otherwise;
        }
        String text = type.NUMBER(index).getText();
        return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    }
}
