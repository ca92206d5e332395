package dev.silt.table.sql;

import dev.silt.columnar.UnsupportedFeatureException;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;

/**
 * Recognizes syntax of Spark and Delta that Silt's grammar lacks, so that the error can name the construct and an
 * alternative. It is consulted only after a syntax error, so it never refuses SQL that Silt can run.
 */
public final class UnsupportedSyntax {
    public static final String QUERY_ENGINE = "Query the table with an engine such as Spark, DuckDB, Trino or Athena.";
    public static final String JOINS = "To change one table by the rows of another, use MERGE. For anything else, query"
            + " the tables with an engine such as Spark, DuckDB, Trino or Athena.";
    public static final String SUBTOTALS = "Write one GROUP BY for each level, with UNION ALL between them.";

    private static final String WINDOWS =
            "The only one is row_number() OVER (PARTITION BY ... ORDER BY ...), as a whole item of a select list. "
                    + QUERY_ENGINE;

    /** How many tokens on either side of a syntax error are searched for a construct. */
    private static final int SEARCH_TOKENS = 16;

    /**
     * One unsupported construct.
     *
     * @param pattern a regular expression over its tokens, which are in upper case with one space between them, with
     *     {@code '} for a string and {@code `} for a quoted name. A pattern that starts with {@code ^} is matched at
     *     the start of the statement. Any other must cover or adjoin the token of the syntax error.
     * @param name what the error calls it, which may refer to the pattern's first group as {@code $1}
     * @param instead sentences that say what to use in its place
     */
    public record Construct(String pattern, String name, String instead) {}

    private UnsupportedSyntax() {}

    /** Throws {@link UnsupportedFeatureException} if the syntax error is at one of these constructs. */
    static void refuse(List<Construct> constructs, Parser parser, Token unexpected) {
        TokenStream tokens = parser.getTokenStream();
        int stop = unexpected.getTokenIndex();
        for (Construct construct : constructs) {
            boolean atStart = construct.pattern.startsWith("^");
            Pattern pattern = Pattern.compile("(?:" + construct.pattern + ")(?= |$)");
            int last = atStart ? 0 : Math.min(stop + 1, tokens.size() - 1);
            for (int first = atStart ? 0 : Math.max(0, stop - SEARCH_TOKENS); first <= last; first++) {
                Matcher match = pattern.matcher(words(parser, first));
                if (match.lookingAt()
                        && (atStart || first + match.group().split(" ", -1).length >= stop)
                        && !isSplitOperator(match.group(), tokens, first)) {
                    String name =
                            match.groupCount() == 0 ? construct.name : construct.name.replace("$1", match.group(1));
                    throw SqlErrors.lacking(tokens.get(first), name, construct.instead);
                }
            }
        }
    }

    /**
     * Returns whether the two tokens of an operator such as {@code ->} have a space between them, which makes them an
     * ordinary syntax error rather than that operator.
     */
    private static boolean isSplitOperator(String match, TokenStream tokens, int first) {
        return match.matches("[-=<>|/] [<>*]")
                && tokens.get(first).getStopIndex() + 1 < tokens.get(first + 1).getStartIndex();
    }

    private static String words(Parser parser, int first) {
        TokenStream tokens = parser.getTokenStream();
        StringJoiner words = new StringJoiner(" ");
        for (int i = first; i < Math.min(tokens.size() - 1, first + 2 * SEARCH_TOKENS); i++) {
            Token token = tokens.get(i);
            words.add(
                    switch (parser.getVocabulary().getDisplayName(token.getType())) {
                        case "STRING" -> "'";
                        case "QUOTED_NAME" -> "`";
                        default -> token.getText().toUpperCase(Locale.ROOT);
                    });
        }
        return words.toString();
    }

    /** The unsupported constructs that can occur inside an expression or a column definition. */
    public static List<Construct> inExpressionsAndColumns() {
        return List.of(
                new Construct(
                        "STRUCT < [^>]+ (?:DEFAULT|AS IDENTITY)",
                        "defaults and identities inside a struct",
                        "Use a top-level column."),
                new Construct(
                        "(PRIMARY KEY|FOREIGN KEY|REFERENCES|UNIQUE)",
                        "$1",
                        "Delta does not enforce keys. Leave it out, and keep rows unique with MERGE."),
                new Construct(
                        "CHECK(?= \\()",
                        "CHECK inside CREATE TABLE",
                        "Add it afterwards, with ALTER TABLE ... ADD CONSTRAINT name CHECK (condition)."),
                new Construct(
                        "COLLATE|COLLATION",
                        "collations",
                        "Strings compare by their bytes. To ignore case, use lower or ILIKE."),
                new Construct(
                        "INTERVAL (?:YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)|AS INTERVAL",
                        "interval types",
                        "Keep a number of units, and use timestampadd and timestampdiff."),
                new Construct("(WITH(?:OUT| LOCAL)? TIME ZONE)", "$1", "Use TIMESTAMP or TIMESTAMP_NTZ."),
                new Construct("OVER \\( [^()]+ \\)|OVER|WINDOW \\S+ AS|QUALIFY", "window functions", WINDOWS),
                new Construct("IDENTIFIER \\(", "IDENTIFIER", "Write the name itself, in backticks if need be."),
                new Construct("\\( (?:SELECT|WITH \\S+ AS|TABLE [\\w`]+)", "subqueries inside expressions", JOINS),
                new Construct(
                        "/ \\*",
                        "comments that are nested or never closed",
                        "End each /* with */ before the next one, or use --."),
                new Construct("- >", "lambda functions", QUERY_ENGINE),
                new Construct("= >", "named arguments", "Give the arguments by position."),
                new Construct("< <|> >", "bit shifts", "Multiply or divide by a power of two."),
                new Construct("~", "the operator ~", "Write -1 - x."),
                new Construct(
                        "(IGNORE NULLS|RESPECT NULLS)", "$1", "Write first(x, true) or last(x, true) to skip nulls."),
                new Construct("WITHIN GROUP", "WITHIN GROUP", QUERY_ENGINE),
                new Construct(
                        "TRIM \\( (?:BOTH|LEADING|TRAILING|[^()]+ FROM)(?: [^()]+)?",
                        "TRIM with FROM",
                        "Use btrim(text, characters), ltrim or rtrim."),
                new Construct(
                        "SUBSTR(?:ING)? \\( .+? FROM", "SUBSTRING with FROM", "Use substring(text, start, length)."),
                new Construct("POSITION \\( .+? IN", "POSITION with IN", "Use locate(part, text)."),
                new Construct(
                        "INTERVAL [-+] '", "a sign before an interval's string", "Put the sign inside the string."),
                new Construct("PLACING", "OVERLAY", "Use concat with substring."),
                new Construct("STRUCT \\( .+? AS", "AS inside struct", "Use named_struct('name', value, ...)."),
                new Construct("\\w+ \\( (?:[^()]+ [,.] )?\\*(?: [,)])", "* as an argument", "List the columns."),
                new Construct(
                        "(?:[=<>(,]|SELECT|AND|OR) : \\w+|\\$ \\{",
                        "named parameters and variables",
                        "Pass values from Java as ? parameters."));
    }
}
