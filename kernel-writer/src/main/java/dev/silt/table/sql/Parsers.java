package dev.silt.table.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.table.sql.UnsupportedSyntax.Construct;
import java.util.List;
import java.util.function.Supplier;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Sets up the parsers of Silt's grammars. */
public final class Parsers {
    private Parsers() {}

    /**
     * Makes a parser throw at its first syntax error, and before deep nesting can overflow the stack.
     *
     * @param lacking the unsupported constructs to look for after a syntax error, so that the message can name one
     */
    public static <P extends Parser> P strict(P parser, Supplier<List<Construct>> lacking) {
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.addParseListener(new DepthLimit(parser.getRuleNames()));
        parser.removeErrorListeners();
        parser.addErrorListener(new BaseErrorListener() {
            @Override
            public void syntaxError(
                    Recognizer<?, ?> recognizer,
                    Object symbol,
                    int line,
                    int column,
                    String message,
                    RecognitionException cause) {
                UnsupportedSyntax.refuse(lacking.get(), parser, (Token) symbol);
                throw SqlErrors.unexpected((Token) symbol);
            }
        });
        return parser;
    }

    /** Throws if this many tokens, at an estimated {@code bytesPerToken} each, are too many to parse in this heap. */
    public static void requireRoom(String what, long tokens, int bytesPerToken) {
        if (tokens * bytesPerToken > HeapLimit.ROW_BYTES) {
            throw new InvalidCallException("The " + what + " is too long: "
                    + HeapLimit.problem("its " + tokens + " tokens count as", tokens * bytesPerToken)
                    + ". Or give the values in a file or as parameters.");
        }
    }

    private static final class DepthLimit implements ParseTreeListener {
        private final String[] rules;
        private int depth;

        DepthLimit(String[] rules) {
            this.rules = rules;
        }

        @Override
        public void enterEveryRule(ParserRuleContext rule) {
            if (nests(rule) && ++depth > Expression.MAX_DEPTH + 1) {
                throw ExpressionTrees.tooDeep();
            }
        }

        @Override
        public void exitEveryRule(ParserRuleContext rule) {
            depth -= nests(rule) ? 1 : 0;
        }

        @Override
        public void visitTerminal(TerminalNode node) {}

        @Override
        public void visitErrorNode(ErrorNode node) {}

        private boolean nests(ParserRuleContext rule) {
            return switch (rules[rule.getRuleIndex()]) {
                case "operand", "predicate", "type", "query" -> true;
                default -> false;
            };
        }
    }
}
