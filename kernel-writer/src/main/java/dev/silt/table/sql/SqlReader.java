package dev.silt.table.sql;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.sql.SqlGrammarParser.AssignmentContext;
import dev.silt.table.sql.SqlGrammarParser.DirectionContext;
import dev.silt.table.sql.SqlGrammarParser.PathContext;
import dev.silt.table.sql.SqlGrammarParser.SortKeyContext;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenSource;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.jspecify.annotations.Nullable;

/** One run of the parser over one text. */
final class SqlReader {
    private final SqlGrammarParser parser;
    private ExpressionBuilder expressions;

    SqlReader(String text, @Nullable Object... parameters) {
        this(new SqlGrammarLexer(CharStreams.fromString(text)), parameters);
    }

    SqlReader(TokenSource source, @Nullable Object[] parameters) {
        CommonTokenStream tokens = new CommonTokenStream(source);
        tokens.fill();
        Map<Token, Expression> bound = new HashMap<>();
        List<Token> marks = tokens.getTokens().stream()
                .filter(token -> token.getType() == SqlGrammarLexer.PARAMETER)
                .toList();
        if (marks.size() != parameters.length) {
            throw SqlErrors.at(
                    tokens.get(0),
                    "it has " + marks.size() + " ? marks, but " + parameters.length + " values were given");
        }
        for (int i = 0; i < parameters.length; i++) {
            Expression value = parameters[i] instanceof Expression given ? given : Expressions.literal(parameters[i]);
            bound.put(marks.get(i), value instanceof Literal literal ? new Literal(literal.value(), true) : value);
        }
        expressions = new ExpressionBuilder(bound, Instant.now());
        parser = new ShallowParser(tokens);
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.removeErrorListeners();
        parser.addErrorListener(new FirstError());
    }

    /** Reads expressions as formulas that a table stores. */
    SqlReader stored() {
        expressions = ExpressionBuilder.stored();
        return this;
    }

    Expression expression() {
        return expressions.visit(parser.wholeExpression().expression());
    }

    Statement statement() {
        return new StatementBuilder(expressions).visit(parser.wholeStatement().statement());
    }

    DataType type() {
        return TypeBuilder.type(parser.wholeType().type());
    }

    StructType schema() {
        return TypeBuilder.schema(parser.wholeSchema().field());
    }

    List<ColumnPath> columns() {
        return parser.wholeColumns().path().stream().map(SqlReader::path).toList();
    }

    List<SortKey> sortKeys() {
        List<SortKey> keys = new ArrayList<>();
        for (SortKeyContext key : parser.wholeSortKeys().sortKey()) {
            keys.add(new SortKey(path(key.path()), key.direction().DESC() != null, nullsFirst(key.direction())));
        }
        return keys;
    }

    List<Assignment> assignments() {
        List<Assignment> assignments = new ArrayList<>();
        for (AssignmentContext item : parser.wholeAssignments().assignment()) {
            assignments.add(new Assignment(
                    path(item.path()), item.expression() == null ? null : expressions.visit(item.expression())));
        }
        return assignments;
    }

    static boolean nullsFirst(DirectionContext direction) {
        return direction.NULLS() == null ? direction.DESC() == null : direction.FIRST() != null;
    }

    static ColumnPath path(PathContext path) {
        return new ColumnPath(path.anyName().stream().map(Literals::name).toList());
    }

    /** Stops before nesting can exhaust the stack. */
    private static final class ShallowParser extends SqlGrammarParser {
        private int depth;

        ShallowParser(CommonTokenStream tokens) {
            super(tokens);
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            if (nests(rule) && ++depth > Expression.MAX_DEPTH + 1) {
                throw Expressions.tooDeep();
            }
            super.enterRule(context, state, rule);
        }

        @Override
        public void exitRule() {
            depth -= nests(getContext().getRuleIndex()) ? 1 : 0;
            super.exitRule();
        }

        private static boolean nests(int rule) {
            return rule == RULE_operand || rule == RULE_predicate || rule == RULE_type || rule == RULE_query;
        }
    }

    private static final class FirstError extends BaseErrorListener {
        @Override
        public void syntaxError(
                Recognizer<?, ?> recognizer,
                Object symbol,
                int line,
                int column,
                String message,
                RecognitionException cause) {
            SqlGrammarParser parser = (SqlGrammarParser) recognizer;
            boolean inStatement = parser.getInvokingContext(SqlGrammarParser.RULE_wholeStatement) != null;
            LackingSyntax.refuse(parser.getTokenStream(), (Token) symbol, inStatement);
            throw SqlErrors.unexpected((Token) symbol);
        }
    }
}
