package dev.silt.table.sql;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.SqlText;
import dev.silt.table.sql.ExpressionGrammarParser.ArrayTypeContext;
import dev.silt.table.sql.ExpressionGrammarParser.FieldContext;
import dev.silt.table.sql.ExpressionGrammarParser.FieldOptionContext;
import dev.silt.table.sql.ExpressionGrammarParser.MapTypeContext;
import dev.silt.table.sql.ExpressionGrammarParser.NamedTypeContext;
import dev.silt.table.sql.ExpressionGrammarParser.StructFieldContext;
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
import java.util.function.Function;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Turns parsed types and column lists into Kernel's types. */
final class TypeBuilder {
    private TypeBuilder() {}

    static StructType schema(List<FieldContext> fields) {
        return struct(fields, TypeBuilder::column);
    }

    /** Reads a cast's target type, in which CHAR and VARCHAR mean STRING. */
    static DataType castTarget(TypeContext type) {
        return type(type, true);
    }

    static DataType type(TypeContext type) {
        return type(type, false);
    }

    /** Reads a type. If {@code lengths} is set, CHAR and VARCHAR are read as STRING, and otherwise they are refused. */
    private static DataType type(TypeContext type, boolean lengths) {
        if (type instanceof ArrayTypeContext array) {
            return new ArrayType(type(array.type(), lengths), true);
        } else if (type instanceof MapTypeContext map) {
            return new MapType(type(map.type(0), lengths), type(map.type(1), lengths), true);
        } else if (type instanceof StructTypeContext struct) {
            return struct(struct.structField(), field -> field(field, field.fieldOption(), false, lengths));
        }
        NamedTypeContext named = (NamedTypeContext) type;
        return lengths && hasLength(named) ? StringType.STRING : named(named);
    }

    private static <C extends ParserRuleContext> StructType struct(List<C> contexts, Function<C, StructField> reader) {
        Set<String> seen = new HashSet<>();
        List<StructField> fields = new ArrayList<>();
        for (C context : contexts) {
            StructField field = reader.apply(context);
            if (!seen.add(field.getName().toLowerCase(Locale.ROOT))) {
                throw SqlErrors.at(context.getStart(), "the name \"" + field.getName() + "\" is used twice");
            }
            fields.add(field);
        }
        return new StructType(fields);
    }

    private static StructField column(FieldContext column) {
        List<FieldOptionContext> options = new ArrayList<>(column.structField().fieldOption());
        options.addAll(column.fieldOption());
        StructField field = field(column.structField(), options, true, true);
        if (column.columnOption().size() > 1) {
            throw SqlErrors.at(column.columnOption(1).getStart(), "a column can have only one default or identity");
        }
        return column.columnOption().isEmpty() ? field : ColumnOptions.apply(column.columnOption(0), field);
    }

    private static StructField field(
            StructFieldContext field, List<FieldOptionContext> options, boolean topLevel, boolean lengths) {
        boolean nullable = true;
        FieldMetadata.Builder metadata = FieldMetadata.builder();
        for (FieldOptionContext option : options) {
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
        if (topLevel && declaresLength(field.type())) {
            metadata.putString(Sql.DECLARED_TYPE, declared(field.type()));
        }
        return new StructField(Literals.name(field.anyName()), type(field.type(), lengths), nullable, metadata.build());
    }

    private static boolean declaresLength(TypeContext type) {
        if (type instanceof StructTypeContext struct) {
            return struct.structField().stream().anyMatch(field -> declaresLength(field.type()));
        }
        return type instanceof NamedTypeContext named
                ? hasLength(named)
                : type.getRuleContexts(TypeContext.class).stream().anyMatch(TypeBuilder::declaresLength);
    }

    /** Prints a type with its CHAR and VARCHAR lengths, as Spark stores it under {@link Sql#DECLARED_TYPE}. */
    private static String declared(TypeContext type) {
        if (type instanceof ArrayTypeContext array) {
            return "array<" + declared(array.type()) + ">";
        } else if (type instanceof MapTypeContext map) {
            return "map<" + declared(map.type(0)) + "," + declared(map.type(1)) + ">";
        } else if (type instanceof StructTypeContext struct) {
            return struct.structField().stream()
                    .map(field -> SqlText.name(Literals.name(field.anyName())) + ":" + declared(field.type()))
                    .collect(Collectors.joining(",", "struct<", ">"));
        }
        NamedTypeContext named = (NamedTypeContext) type;
        if (!hasLength(named)) {
            return TypeNames.sql(named(named)).toLowerCase(Locale.ROOT);
        }
        int length = digits(named, 0, -1);
        if (length < 0 || named.NUMBER().size() > 1) {
            throw SqlErrors.at(type.getStart(), named.WORD().getText() + " takes one length, as in VARCHAR(20)");
        }
        return (named.WORD().getText().equalsIgnoreCase("varchar") ? "varchar(" : "char(") + length + ")";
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
            case "CHAR", "CHARACTER", "VARCHAR" ->
                throw SqlErrors.at(word, "only a new column can be a " + word.getText() + "; use STRING");
            case "TEXT", "TIME", "UUID" ->
                throw SqlErrors.at(word, "Silt has no type " + word.getText() + "; use STRING");
            default -> throw SqlErrors.at(word, "Silt has no type " + word.getText());
        };
        if (!type.NUMBER().isEmpty() && !(named instanceof DecimalType)) {
            throw SqlErrors.at(word, word.getText() + " takes no length");
        }
        return named;
    }

    private static boolean hasLength(NamedTypeContext type) {
        return Set.of("CHAR", "CHARACTER", "VARCHAR")
                .contains(type.WORD().getText().toUpperCase(Locale.ROOT));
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
