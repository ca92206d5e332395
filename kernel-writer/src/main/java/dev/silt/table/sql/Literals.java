package dev.silt.table.sql;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** Converts name, number and string tokens to their values. */
public final class Literals {
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(?:u(\\p{XDigit}{4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|([01][0-7]{2})|(.))|''|\"\"",
            Pattern.DOTALL);
    private static final int LONGEST_NUMBER = 1_000;

    private Literals() {}

    /** A name without its backticks. */
    public static String name(ParserRuleContext name) {
        String text = name.getText();
        return text.startsWith("`") ? text.substring(1, text.length() - 1).replace("``", "`") : text;
    }

    /** A part of the SQL as it was written, with its spaces and comments. */
    public static String source(ParserRuleContext part) {
        Token first = part.getStart();
        return first.getInputStream()
                .getText(Interval.of(first.getStartIndex(), part.getStop().getStopIndex()));
    }

    /** The names of a {@code path} of the grammar. */
    public static ColumnPath path(ParserRuleContext path) {
        return new ColumnPath(path.getRuleContexts(ParserRuleContext.class).stream()
                .map(Literals::name)
                .toList());
    }

    /**
     * Whether a {@code direction} of the grammar puts nulls first. By default they are first in ascending order and
     * last in descending order.
     */
    public static boolean nullsFirst(ParserRuleContext direction) {
        String words = direction.getText().toUpperCase(Locale.ROOT);
        return !words.endsWith("DESC") && !words.endsWith("LAST");
    }

    /** The text of a string, without its quotes and escapes. */
    public static String string(Token token) {
        String text = token.getText();
        char quote = text.charAt(text.length() - 1);
        if (text.charAt(0) != quote) {
            return text.substring(2, text.length() - 1);
        }
        return ESCAPE.matcher(text.substring(1, text.length() - 1)).replaceAll(match -> {
            String hex = match.group(1) != null ? match.group(1) : match.group(2);
            String replacement;
            if (hex != null || match.group(3) != null) {
                replacement = Character.toString(
                        hex != null ? Integer.parseInt(hex, 16) : Integer.parseInt(match.group(3), 8));
            } else if (match.group(4) != null) {
                replacement = unescape(match.group(4));
            } else {
                replacement = match.group().charAt(0) == quote ? String.valueOf(quote) : match.group();
            }
            return Matcher.quoteReplacement(replacement);
        });
    }

    private static String unescape(String character) {
        return switch (character) {
            case "0" -> "\0";
            case "b" -> "\b";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "Z" -> "\u001a";
            // These keep their backslash for LIKE.
            case "%", "_" -> "\\" + character;
            default -> character;
        };
    }

    /** A number, in the type that its suffix or its size gives it. */
    public static Expression number(Token token, boolean negative) {
        String text = (negative ? "-" : "") + token.getText().toUpperCase(Locale.ROOT);
        int suffixLength = text.endsWith("BD") ? 2 : Character.isLetter(text.charAt(text.length() - 1)) ? 1 : 0;
        String digits = text.substring(0, text.length() - suffixLength);
        try {
            Number value =
                    text.length() > LONGEST_NUMBER ? Double.NaN : number(digits, text.substring(digits.length()));
            if (Double.isFinite(value.doubleValue())) {
                return Expressions.literal(value);
            }
        } catch (NumberFormatException | SiltException e) {
            throw outOfRange(token);
        }
        throw outOfRange(token);
    }

    private static Number number(String digits, String suffix) {
        return switch (suffix) {
            case "Y" -> Byte.valueOf(digits);
            case "S" -> Short.valueOf(digits);
            case "I" -> Integer.valueOf(digits);
            case "L" -> Long.valueOf(digits);
            case "F" -> Float.valueOf(digits);
            case "D" -> Double.valueOf(digits);
            case "BD" -> new BigDecimal(digits);
            default ->
                digits.contains("E")
                        ? number(digits, "D")
                        : number(digits, digits.contains(".") ? "BD" : narrowest(new BigInteger(digits)));
        };
    }

    private static String narrowest(BigInteger value) {
        return value.bitLength() < Integer.SIZE ? "I" : value.bitLength() < Long.SIZE ? "L" : "BD";
    }

    private static SiltException outOfRange(Token token) {
        return SqlErrors.at(token, "this number does not fit in its type");
    }

    /** Parses a typed literal such as {@code DATE '2024-01-31'}. */
    static Expression typed(Token typeName, Token string) {
        String name = typeName.getText().toUpperCase(Locale.ROOT);
        String text = string(string);
        DataType type = switch (name) {
            case "DATE" -> DateType.DATE;
            case "TIMESTAMP", "TIMESTAMP_LTZ" -> TimestampType.TIMESTAMP;
            case "TIMESTAMP_NTZ" -> TimestampNTZType.TIMESTAMP_NTZ;
            case "X" -> BinaryType.BINARY;
            case "TIME" -> throw SqlErrors.lacking(typeName, "TIME values", "Use a string such as '09:30:00'.");
            default -> throw SqlErrors.unexpected(string);
        };
        try {
            return Expressions.literal(
                    type instanceof BinaryType
                            ? HexFormat.of().parseHex("0".repeat(text.length() % 2) + text)
                            : Cast.to(Vector.of(StringType.STRING, List.of(text)), type)
                                    .get(0));
        } catch (IllegalArgumentException | EvaluationException e) {
            throw SqlErrors.at(string, "this is not " + TypeNames.withArticle(type));
        }
    }
}
