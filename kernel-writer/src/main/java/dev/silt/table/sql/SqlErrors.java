package dev.silt.table.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** Builds errors that give their position in the SQL text. */
public final class SqlErrors {
    private static final int CONTEXT = 60;

    private SqlErrors() {}

    /** The error for a token that the grammar does not allow at its place. */
    public static SiltException unexpected(Token token) {
        if (token.getType() == Token.EOF) {
            return at(token, "it ends too early");
        }
        String text = token.getText();
        boolean quote = text.equals("'") || text.equals("\"") || text.equals("`");
        return at(
                token,
                quote
                        ? "this " + text + " is never closed"
                        : "unexpected " + (text.length() > CONTEXT ? text.substring(0, CONTEXT) + "..." : text));
    }

    /** The error for a construct that Spark has and Silt lacks. {@code instead} is one or more whole sentences. */
    public static SiltException lacking(Token token, String construct, String instead) {
        return new UnsupportedFeatureException(
                "Silt does not run " + construct + " (at " + place(token) + "). " + instead);
    }

    /** The error for a mistake at a token. {@code problem} is a sentence without its capital and full stop. */
    public static SiltException at(Token token, String problem) {
        CharStream text = token.getInputStream();
        int from = Math.max(0, token.getStartIndex() - CONTEXT);
        int to = Math.min(text.size(), token.getStartIndex() + CONTEXT);
        String excerpt = (from > 0 ? "..." : "")
                + text.getText(Interval.of(from, to - 1)).replaceAll("\\s+", " ")
                + (to < text.size() ? "..." : "");
        return new InvalidCallException(
                "Cannot read the SQL \"" + excerpt + "\" at " + place(token) + ": " + problem + ".");
    }

    private static String place(Token token) {
        return (token.getLine() > 1 ? "line " + token.getLine() + ", " : "") + "character "
                + (token.getCharPositionInLine() + 1);
    }
}
