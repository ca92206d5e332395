package dev.silt.sql.parser;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.table.sql.EmbeddedSql;
import dev.silt.table.sql.Parsers;
import dev.silt.table.sql.SqlErrors;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/**
 * Splits a text into statements at its semicolons. Each is parsed only when its turn comes, so that its {@code now()}
 * is the time when it runs.
 */
public final class Script {
    /** The estimated heap bytes of a token and its part of the parse tree, for limiting the length of a statement. */
    private static final int TOKEN_BYTES = 28;

    private final StatementGrammarLexer lexer;
    private Token next;
    private int start;
    private String written = "";

    public Script(String text) {
        lexer = new StatementGrammarLexer(CharStreams.fromString(text));
        next = lexer.nextToken();
    }

    /** Parses a text that must hold exactly one statement, with a value for each {@code ?}. */
    public static Statement single(String text, @Nullable Object... parameters) {
        Script script = new Script(text);
        if (!script.hasNext()) {
            throw new InvalidCallException("There is no statement to run.");
        }
        Statement statement = script.next(parameters);
        if (script.hasNext()) {
            throw SqlErrors.at(script.next, "only one statement can be run here");
        }
        return statement;
    }

    /** Whether the text is blank or ends with a semicolon, outside any quotes and comments. */
    public static boolean isFinished(String text) {
        boolean finished = true;
        for (Token token : new StatementGrammarLexer(CharStreams.fromString(text)).getAllTokens()) {
            if (List.of("'", "\"", "`").contains(token.getText())) {
                return false;
            }
            finished = isSemicolon(token);
        }
        return finished;
    }

    public boolean hasNext() {
        while (isSemicolon(next)) {
            start = next.getStopIndex() + 1;
            next = lexer.nextToken();
        }
        return next.getType() != Token.EOF;
    }

    /** The line, from 1, on which the statement that {@link #hasNext} found starts. */
    public int line() {
        return next.getLine();
    }

    /** Parses the statement that {@link #hasNext} found. */
    public Statement next(@Nullable Object... parameters) {
        List<Token> tokens = new ArrayList<>();
        long count = 0;
        for (; next.getType() != Token.EOF && !isSemicolon(next); next = lexer.nextToken()) {
            if (++count * TOKEN_BYTES <= HeapLimit.ROW_BYTES) {
                tokens.add(next);
            }
        }
        Parsers.requireRoom("statement", count, TOKEN_BYTES);
        written = next.getInputStream()
                .getText(Interval.of(start, next.getStopIndex()))
                .strip();
        Keywords.mark(tokens);
        return parse(tokens, parameters);
    }

    /** The text of the last statement, with the comments before it. */
    public String written() {
        return written;
    }

    private static Statement parse(List<Token> tokens, @Nullable Object[] parameters) {
        CommonTokenStream stream = new CommonTokenStream(new ListTokenSource(tokens));
        StatementGrammarParser parser = Parsers.strict(new LeanParser(stream), UnsupportedStatements::all);
        EmbeddedSql expressions = EmbeddedSql.in(parser, parameters);
        return new StatementBuilder(expressions).visit(parser.wholeStatement().statement());
    }

    private static boolean isSemicolon(Token token) {
        return token.getType() == StatementGrammarLexer.OTHER && token.getText().equals(";");
    }

    /**
     * A parser that saves memory by discarding the parse tree inside each expression. {@link EmbeddedSql} needs only
     * its first and last token.
     */
    private static final class LeanParser extends StatementGrammarParser {
        LeanParser(CommonTokenStream tokens) {
            super(tokens);
        }

        @Override
        public void exitRule() {
            if (getContext() instanceof ExpressionContext expression) {
                expression.children = null;
            } else if (getContext() instanceof StatementGrammarParser.RowContext row
                    && !row.expression().isEmpty()) {
                // A VALUES may have very many rows, so drop the nodes of their brackets and commas.
                row.children = List.copyOf(row.expression());
            }
            super.exitRule();
        }
    }
}
