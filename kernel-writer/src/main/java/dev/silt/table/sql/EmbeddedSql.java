package dev.silt.table.sql;

import dev.silt.columnar.expression.Expression;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.Vocabulary;
import org.jspecify.annotations.Nullable;

/**
 * Parses the expressions and types inside a statement that a larger grammar has parsed.
 *
 * <p>ANTLR generates separate tree classes for each grammar that imports the shared rules. The tokens of each
 * expression or type are therefore parsed again with the expression grammar, so that {@link ExpressionBuilder} and
 * {@link TypeBuilder} serve both grammars.
 */
public final class EmbeddedSql {
    private final TokenStream tokens;
    private final ExpressionBuilder expressions;

    /** Maps each token type of the larger grammar to that of the expression grammar. */
    private final int[] tokenTypes;

    private EmbeddedSql(TokenStream tokens, int[] tokenTypes, ExpressionBuilder expressions) {
        this.tokens = tokens;
        this.tokenTypes = tokenTypes;
        this.expressions = expressions;
    }

    /**
     * Returns an instance for the text that {@code parser} is about to read. {@code parameters} has a value for each
     * {@code ?}.
     */
    public static EmbeddedSql in(Parser parser, @Nullable Object[] parameters) {
        return new EmbeddedSql(
                parser.getTokenStream(), tokenTypes(parser.getVocabulary()), ExpressionBuilder.of(parser, parameters));
    }

    /** The time that {@code now()} gives. */
    public Instant now() {
        return expressions.now();
    }

    /** Returns a copy in which {@code now()} gives this time. */
    public EmbeddedSql at(Instant time) {
        return new EmbeddedSql(tokens, tokenTypes, expressions.at(time));
    }

    /** Reads an {@code expression} or a {@code value} of the grammar. */
    public Expression expression(ParserRuleContext part) {
        return expressions.visit(parser(part, part).wholeExpression().expression());
    }

    /**
     * Reads an expression that a table will store, such as a constraint. It can have no parameter and no {@code now()}.
     */
    public Expression formula(ParserRuleContext part) {
        return ExpressionBuilder.stored()
                .visit(parser(part, part).wholeExpression().expression());
    }

    /** Reads a {@code type} of the grammar. */
    public DataType type(ParserRuleContext part) {
        return TypeBuilder.type(parser(part, part).wholeType().type());
    }

    /** Reads column definitions, which must be consecutive in the text and separated only by commas. */
    public StructType schema(List<? extends ParserRuleContext> fields) {
        return fields.isEmpty()
                ? new StructType()
                : TypeBuilder.schema(parser(fields.get(0), fields.get(fields.size() - 1))
                        .wholeSchema()
                        .field());
    }

    private ExpressionGrammarParser parser(ParserRuleContext first, ParserRuleContext last) {
        List<Token> copies = new ArrayList<>();
        for (int i = first.getStart().getTokenIndex(); i <= last.getStop().getTokenIndex(); i++) {
            CommonToken copy = new CommonToken(tokens.get(i));
            copy.setType(tokenTypes[copy.getType()]);
            copies.add(copy);
        }
        return SqlReader.parser(new ListTokenSource(copies));
    }

    // Inside an expression, a keyword that only the larger grammar has is a plain word.
    private static int[] tokenTypes(Vocabulary larger) {
        Vocabulary own = ExpressionGrammarParser.VOCABULARY;
        Map<String, Integer> byName = new HashMap<>();
        for (int type = 1; type <= own.getMaxTokenType(); type++) {
            byName.put(own.getDisplayName(type), type);
        }
        int[] types = new int[larger.getMaxTokenType() + 1];
        for (int type = 1; type < types.length; type++) {
            types[type] = byName.getOrDefault(larger.getDisplayName(type), ExpressionGrammarParser.WORD);
        }
        return types;
    }
}
