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

/** What the parser knows of variants and JSON: paths after a colon, and the types that functions are given as text. */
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

    /** The call with the type that it names in a string as a typed NULL, since the evaluator parses no text. */
    static Call withParsedType(Call call, Token place) {
        int index = call.typeArgument();

        if (!(call.arguments().get(index) instanceof Literal literal && literal.value() instanceof String text)) {
            throw SqlErrors.at(place, call.name() + " takes its type as a string, such as 'STRUCT<id: INT>'");
        }
        // A list of fields starts with a name and then a type.
        boolean isType = text.matches("(?s)\\s*\\w+\\s*([<(].*)?");
        List<Expression> arguments = new ArrayList<>(call.arguments());
        arguments.set(index, Expressions.literal(null).cast(nullable(isType ? Sql.type(text) : Sql.schema(text))));
        return new Call(call.name(), arguments);
    }

    /** JSON may lack any field, and the name of a type says nothing of NOT NULL. */
    private static DataType nullable(DataType type) {
        return Sql.type(TypeNames.sql(type));
    }
}
