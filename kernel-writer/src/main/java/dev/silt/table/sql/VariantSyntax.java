package dev.silt.table.sql;

import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.table.sql.ExpressionGrammarParser.VariantPathContext;
import dev.silt.table.sql.ExpressionGrammarParser.VariantStepContext;
import io.delta.kernel.types.DataType;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Parses the syntax for variants and JSON: paths after a colon, and types that are passed to functions as strings. */
final class VariantSyntax {
    private VariantSyntax() {}

    /** {@code v:a.b[0]} is {@code variant_get(v, '$.a.b[0]')}. */
    static Expression extraction(Expression variant, VariantPathContext path) {
        StringBuilder text = new StringBuilder("$");
        if (path.anyName() != null) {
            text.append(key(Literals.name(path.anyName()), path));
        }
        for (VariantStepContext step : path.variantStep()) {
            if (step.NUMBER() != null) {
                text.append(step.getText());
            } else {
                text.append(key(
                        step.STRING() != null
                                ? Literals.string(step.STRING().getSymbol())
                                : Literals.name(step.anyName()),
                        step));
            }
        }
        return Expressions.call("variant_get", variant, text.toString());
    }

    private static String key(String name, ParserRuleContext place) {
        if (!name.isEmpty() && name.indexOf('.') < 0 && name.indexOf('[') < 0) {
            return "." + name;
        } else if (name.contains("'") && name.contains("\"")) {
            throw SqlErrors.at(place.getStart(), "a key with a dot or a bracket cannot have both kinds of quote");
        }
        return name.contains("'") ? "[\"" + name + "\"]" : "['" + name + "']";
    }

    /** Replaces the string that names a type with a NULL of that type, since the evaluator has no SQL parser. */
    static Call withParsedType(Call call, Token place) {
        int index = call.typeArgument();

        if (!(call.arguments().get(index) instanceof Literal literal && literal.value() instanceof String text)) {
            throw SqlErrors.at(place, call.name() + " takes its type as a string, such as 'STRUCT<id: INT>'");
        }
        // A type is one word with optional brackets. Anything else is a list of fields, such as "id INT".
        boolean isType = text.matches("(?s)\\s*\\w+\\s*([<(].*)?");
        List<Expression> arguments = new ArrayList<>(call.arguments());
        arguments.set(index, Expressions.literal(null).cast(nullable(isType ? Sql.type(text) : Sql.schema(text))));
        return new Call(call.name(), arguments);
    }

    /** Makes every nested field nullable, since JSON may lack any of them. Printing the type drops its NOT NULLs. */
    private static DataType nullable(DataType type) {
        return Sql.type(TypeNames.sql(type));
    }
}
