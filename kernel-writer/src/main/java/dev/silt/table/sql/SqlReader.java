package dev.silt.table.sql;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.sql.ExpressionGrammarParser.AssignmentContext;
import dev.silt.table.sql.ExpressionGrammarParser.SortKeyContext;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenSource;
import org.jspecify.annotations.Nullable;

/** One run of the parser over one text. */
final class SqlReader {
    /** The estimated heap bytes of a token and its part of the parse tree, for limiting the length of the text. */
    private static final int TOKEN_BYTES = 80;

    private final ExpressionGrammarParser parser;
    private ExpressionBuilder expressions;

    SqlReader(String text, @Nullable Object... parameters) {
        parser = parser(new ExpressionGrammarLexer(CharStreams.fromString(text)));
        expressions = ExpressionBuilder.of(parser, parameters);
    }

    static ExpressionGrammarParser parser(TokenSource tokens) {
        List<Token> kept = new ArrayList<>();
        long count = 0;
        Token token = tokens.nextToken();
        for (; token.getType() != Token.EOF; token = tokens.nextToken()) {
            if (++count * TOKEN_BYTES <= HeapLimit.ROW_BYTES) {
                kept.add(token);
            }
        }
        Parsers.requireRoom("expression", count, TOKEN_BYTES);
        kept.add(token);
        CommonTokenStream stream = new CommonTokenStream(new ListTokenSource(kept));
        return Parsers.strict(new ExpressionGrammarParser(stream), UnsupportedSyntax::inExpressionsAndColumns);
    }

    /** Refuses parameters and {@code now()} from here on, as an expression that a table stores must. */
    SqlReader stored() {
        expressions = ExpressionBuilder.stored();
        return this;
    }

    /** Reads {@code now()} as this time. */
    SqlReader at(Instant time) {
        expressions = expressions.at(time);
        return this;
    }

    Expression expression() {
        return expressions.visit(parser.wholeExpression().expression());
    }

    DataType type() {
        return TypeBuilder.type(parser.wholeType().type());
    }

    StructType schema() {
        return TypeBuilder.schema(parser.wholeSchema().field());
    }

    List<ColumnPath> columns() {
        return parser.wholeColumns().path().stream().map(Literals::path).toList();
    }

    List<SortKey> sortKeys() {
        List<SortKey> keys = new ArrayList<>();
        for (SortKeyContext key : parser.wholeSortKeys().sortKey()) {
            keys.add(new SortKey(
                    Literals.path(key.path()), key.direction().DESC() != null, Literals.nullsFirst(key.direction())));
        }
        return keys;
    }

    List<Assignment> assignments() {
        List<Assignment> assignments = new ArrayList<>();
        for (AssignmentContext item : parser.wholeAssignments().assignment()) {
            assignments.add(new Assignment(
                    Literals.path(item.path()),
                    item.expression() == null ? null : expressions.visit(item.expression())));
        }
        return assignments;
    }
}
