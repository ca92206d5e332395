package dev.silt.table.sql;

import dev.silt.columnar.UnsupportedFeatureException;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;

/**
 * The syntax of Spark and Delta that Silt's grammar lacks. Where the parser stops, this names the construct and says what
 * to use in its place. It is consulted only then, so it never refuses SQL that Silt can run.
 */
final class LackingSyntax {
    static final String QUERY_ENGINE = "Query the table with an engine such as Spark, DuckDB, Trino or Athena.";
    static final String JOINS = "To change one table by the rows of another, use MERGE. For anything else, query"
            + " the tables with an engine such as Spark, DuckDB, Trino or Athena.";
    static final String BARE_VALUES = "VALUES with expressions outside brackets";
    static final String ROWS = "Put each row in brackets.";
    static final String SUBTOTALS = "Write one GROUP BY for each level, with UNION ALL between them.";

    private static final String WINDOWS =
            "For one row of each key, use GROUP BY with max_by or min_by. " + QUERY_ENGINE;
    private static final String NO_CATALOG =
            "Silt has no catalog. Name a table by its path, as in delta.`/lake/events`.";
    private static final String COPY = "Copy the rows with CREATE TABLE ... AS SELECT * FROM the source.";
    private static final String LEAVE_OUT = "Leave it out.";
    private static final String SPARK = "Use Spark for this.";

    /** The most tokens on either side of the parser's stop that a construct is looked for in. */
    private static final int REACH = 16;

    private static final List<Construct> CONSTRUCTS = Stream.of(statements(), definitions(), queries(), expressions())
            .flatMap(List::stream)
            .toList();

    /**
     * One construct.
     *
     * @param pattern matches its tokens in upper case, with one space between them, {@code '} for a string and {@code `}
     *     for a quoted name. One that starts with {@code ^} is matched at the statement's start, wherever the parser
     *     stopped; any other must touch that place.
     * @param name may refer to the pattern's first group as {@code $1}
     */
    private record Construct(String pattern, String name, String instead) {}

    private LackingSyntax() {}

    /** Throws {@link UnsupportedFeatureException} if the parser stopped at a construct that Silt knows and lacks. */
    static void refuse(TokenStream tokens, Token unexpected, boolean inStatement) {
        int stop = unexpected.getTokenIndex();
        for (Construct construct : CONSTRUCTS) {
            boolean atStart = construct.pattern.startsWith("^");
            if (atStart && !inStatement) {
                continue;
            }
            Pattern pattern = Pattern.compile("(?:" + construct.pattern + ")(?= |$)");
            int last = atStart ? 0 : Math.min(stop + 1, tokens.size() - 1);
            for (int first = atStart ? 0 : Math.max(0, stop - REACH); first <= last; first++) {
                Matcher match = pattern.matcher(words(tokens, first));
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

    /** The lexer makes two tokens of an operator such as {@code ->}. With a space between them they are just a slip. */
    private static boolean isSplitOperator(String match, TokenStream tokens, int first) {
        return match.matches("[-=<>|/] [<>*]")
                && tokens.get(first).getStopIndex() + 1 < tokens.get(first + 1).getStartIndex();
    }

    private static String words(TokenStream tokens, int first) {
        StringJoiner words = new StringJoiner(" ");
        for (int i = first; i < Math.min(tokens.size() - 1, first + 2 * REACH); i++) {
            Token token = tokens.get(i);
            words.add(
                    switch (token.getType()) {
                        case SqlGrammarParser.STRING -> "'";
                        case SqlGrammarParser.QUOTED_NAME -> "`";
                        default -> token.getText().toUpperCase(Locale.ROOT);
                    });
        }
        return words.toString();
    }

    private static List<Construct> statements() {
        return List.of(
                new Construct("^TRUNCATE", "TRUNCATE", "Use DELETE FROM without a WHERE."),
                new Construct("((?:SHALLOW |DEEP )?CLONE)", "$1", COPY),
                new Construct(
                        "^((?:CREATE|DROP|ALTER|DESCRIBE|DESC) (?:DATABASE|SCHEMA|NAMESPACE|CATALOG)|USE|SHOW (?:TABLES?|VIEWS|DATABASES|SCHEMAS|NAMESPACES|CATALOGS|CURRENT))",
                        "$1",
                        NO_CATALOG),
                new Construct(
                        "^(SHOW CREATE TABLE|SHOW COLUMNS)",
                        "$1",
                        "Use DESCRIBE, DESCRIBE DETAIL and SHOW TBLPROPERTIES."),
                new Construct(
                        "^SHOW PARTITIONS",
                        "SHOW PARTITIONS",
                        "Use SELECT DISTINCT of the partition columns, or silt inspect."),
                new Construct(
                        "^SHOW TBLPROPERTIES .* \\(",
                        "SHOW TBLPROPERTIES of one key",
                        "Leave the key out, to see all."),
                new Construct(
                        "^(?:CREATE|DROP|DESCRIBE|DESC|SHOW)(?: OR REPLACE| TEMP| TEMPORARY| USER| SYSTEM| ALL)* (?:FUNCTIONS?|PROCEDURES?)",
                        "statements about functions",
                        "See docs/expressions.md for the functions that Silt has."),
                new Construct(
                        "^(?:DESCRIBE|DESC)(?: TABLE)? (EXTENDED|FORMATTED)",
                        "DESCRIBE $1",
                        "Use DESCRIBE and DESCRIBE DETAIL."),
                new Construct(
                        "^(?:DESCRIBE|DESC) (?:QUERY|SELECT|WITH|VALUES)",
                        "DESCRIBE QUERY",
                        "Create a TEMP VIEW of the query, and describe that."),
                new Construct(
                        "^(?:DESCRIBE|DESC)(?: TABLE)? (?!(?:HISTORY|DETAIL|TABLE) )\\S+(?: \\. \\S+)* [\\w`]+",
                        "DESCRIBE of a column or partition",
                        "Describe the whole table."),
                new Construct(
                        "^EXPLAIN (EXTENDED|FORMATTED|COST|CODEGEN|LOGICAL|INSERT|UPDATE|DELETE|MERGE|CREATE|OPTIMIZE)",
                        "EXPLAIN $1",
                        "Use a plain EXPLAIN of a query."),
                new Construct(
                        "^(SET|RESET)",
                        "$1",
                        "A session has no settings. ANSI mode is on, the zone is UTC, and a table's settings are its TBLPROPERTIES."),
                new Construct(
                        "^(DECLARE|EXECUTE IMMEDIATE|CALL|BEGIN|START TRANSACTION|COMMIT|ROLLBACK)",
                        "$1",
                        "Each statement runs and commits by itself. Pass values from Java as ? parameters."),
                new Construct(
                        "^(ANALYZE|CACHE|UNCACHE|CLEAR CACHE|REFRESH|MSCK|REPAIR)",
                        "$1",
                        "Leave it out. Every write records its files and their statistics, and every statement sees the latest version."),
                new Construct(
                        "^(LOAD DATA|COPY INTO)",
                        "$1",
                        "Use INSERT INTO ... SELECT * FROM parquet.`path` or csv.`path`, or silt write."),
                new Construct(
                        "^INSERT OVERWRITE (?:LOCAL )?DIRECTORY",
                        "INSERT OVERWRITE DIRECTORY",
                        "Export rows with silt read --output, or silt sql --format."),
                new Construct(
                        "^COMMENT ON",
                        "COMMENT ON",
                        "Use ALTER COLUMN ... COMMENT, or the COMMENT clause of CREATE TABLE."),
                new Construct("^(GRANT|REVOKE)", "$1", "Set permissions on the table's folder or bucket."),
                new Construct("^(GENERATE|FSCK|(?:ADD|LIST) (?:JAR|FILE|ARCHIVE)S?)", "$1", SPARK),
                new Construct(
                        "^(?:CREATE(?: OR REPLACE)?(?: GLOBAL TEMP| GLOBAL TEMPORARY| MATERIALIZED)?|ALTER) VIEW",
                        "stored views",
                        "Use CREATE OR REPLACE TEMP VIEW, which lasts for the session."),
                new Construct(
                        "^CREATE(?: OR REPLACE)? (?:TEMP|TEMPORARY) VIEW \\S+ USING",
                        "views with USING",
                        "Write AS SELECT * FROM csv.`path`, json.`path` or parquet.`path`."),
                new Construct(
                        "^CREATE (EXTERNAL|TEMP|TEMPORARY) TABLE",
                        "CREATE $1 TABLE",
                        "Use CREATE TABLE with a LOCATION, or CREATE TEMP VIEW."),
                new Construct(
                        "^CREATE TABLE(?: IF NOT EXISTS)? \\S+(?: \\. \\S+)* LIKE",
                        "CREATE TABLE LIKE",
                        "Use CREATE TABLE ... AS SELECT * FROM the source LIMIT 0."),
                new Construct(
                        "^DROP TABLE .* PURGE",
                        "DROP TABLE PURGE",
                        "DROP only frees a name. To remove a table, delete its folder."),
                new Construct(
                        "^VACUUM .* (LITE|USING INVENTORY)",
                        "VACUUM $1",
                        "Use a plain VACUUM, which lists the table's folder."),
                new Construct("^CONVERT .* NO STATISTICS", "NO STATISTICS", LEAVE_OUT),
                new Construct(
                        "^FROM",
                        "statements that start with FROM",
                        "Write SELECT first, and one INSERT for each table."),
                new Construct("UPGRADE UNIFORM", "UPGRADE UNIFORM", SPARK),
                new Construct(
                        "\\) (INSERT|MERGE|UPDATE|DELETE)",
                        "WITH before $1",
                        "Put the WITH inside the statement's query, or create a TEMP VIEW."),
                new Construct("REPLACE (USING|ON)", "REPLACE $1", "Use REPLACE WHERE, or MERGE."));
    }

    private static List<Construct> definitions() {
        return List.of(
                new Construct("RENAME TO", "RENAME TO", NO_CATALOG),
                new Construct("SET (LOCATION|SERDE|SERDEPROPERTIES|FILEFORMAT)", "SET $1", COPY),
                new Construct(
                        "((?:ADD|DROP|RECOVER)(?: IF NOT EXISTS| IF EXISTS)? PARTITIONS?)",
                        "$1",
                        "Partitions come and go with their rows. Use INSERT or DELETE."),
                new Construct("(DROP FEATURE|SYNC IDENTITY|SET DEFAULT|DROP DEFAULT)", "$1", SPARK),
                new Construct("REPLACE COLUMNS", "REPLACE COLUMNS", "Use ADD COLUMNS, DROP COLUMNS and ALTER COLUMN."),
                new Construct("SET NOT NULL", "SET NOT NULL", "Use ADD CONSTRAINT name CHECK (column IS NOT NULL)."),
                new Construct("DROP COLUMNS? IF EXISTS", "DROP COLUMN IF EXISTS", "Leave IF EXISTS out."),
                new Construct(
                        "CHANGE(?: COLUMN)? (?!COLUMN )[\\w`]+ (?!(?:TYPE|COMMENT|DROP|AFTER) )[\\w`]+ \\w+",
                        "CHANGE COLUMN with a new name and type",
                        "Use RENAME COLUMN and ALTER COLUMN ... TYPE."),
                new Construct("(?:ALWAYS|BY DEFAULT) AS IDENTITY", "identity columns", "Supply the ids with the rows."),
                new Construct("DEFAULT", "DEFAULT values", "Give the value in each INSERT."),
                new Construct(
                        "(PRIMARY KEY|FOREIGN KEY|REFERENCES|UNIQUE)",
                        "$1",
                        "Delta does not enforce keys. Leave it out, and keep rows unique with MERGE."),
                new Construct(
                        "CHECK(?= \\()",
                        "CHECK inside CREATE TABLE",
                        "Add it afterwards, with ALTER TABLE ... ADD CONSTRAINT name CHECK (condition)."),
                new Construct(
                        "PARTITIONED BY \\((?: \\S+ ,)* \\w+ \\(",
                        "partition transforms",
                        "Partition by a generated column, such as dt DATE GENERATED ALWAYS AS (date(ts))."),
                new Construct("(CLUSTERED BY|SKEWED BY|CLUSTER BY AUTO)", "$1", "Use CLUSTER BY (columns)."),
                new Construct("(STORED AS|STORED BY|ROW FORMAT)", "$1", "Leave it out. Every table is a Delta table."),
                new Construct("OPTIONS \\(", "OPTIONS", "Use TBLPROPERTIES and LOCATION."),
                new Construct(
                        "COLLATE|COLLATION",
                        "collations",
                        "Strings compare by their bytes. To ignore case, use lower or ILIKE."),
                new Construct(
                        "INTERVAL (?:YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)|AS INTERVAL",
                        "interval types",
                        "Keep a number of units, and use timestampadd and timestampdiff."),
                new Construct("(WITH(?:OUT| LOCAL)? TIME ZONE)", "$1", "Use TIMESTAMP or TIMESTAMP_NTZ."));
    }

    private static List<Construct> queries() {
        return List.of(
                new Construct("(?:(?:NATURAL|INNER|CROSS|LEFT|RIGHT|FULL|OUTER|SEMI|ANTI) )*JOIN", "joins", JOINS),
                new Construct("OVER|WINDOW \\S+ AS|QUALIFY", "window functions", WINDOWS),
                new Construct("(LATERAL(?: VIEW)?|PIVOT|UNPIVOT)(?: \\((?: \\S+)?)?", "$1", QUERY_ENGINE),
                new Construct("(EXCEPT|INTERSECT|MINUS)(?: \\((?: \\S+)?)?", "$1", QUERY_ENGINE),
                new Construct("(?:WITH )?(ROLLUP|CUBE|GROUPING SETS)", "$1", SUBTOTALS),
                new Construct("GROUP BY \\( \\)", "GROUP BY ()", LEAVE_OUT),
                new Construct(
                        "TABLESAMPLE(?: \\()?",
                        "TABLESAMPLE",
                        "Use LIMIT, or a condition such as pmod(hash(id), 100) < 10."),
                new Construct("(SORT BY|DISTRIBUTE BY|CLUSTER BY(?! \\(| NONE))", "$1 in a query", "Use ORDER BY."),
                new Construct(
                        "FROM (\\w+) \\((?= \\))",
                        "the table function $1 without arguments",
                        LackingFunctions.ONLY_RANGE),
                new Construct("WITH RECURSIVE", "WITH RECURSIVE", "Use range for a series of numbers."),
                new Construct(
                        "(SYSTEM_VERSION|SYSTEM_TIME) AS OF", "$1 AS OF", "Use VERSION AS OF or TIMESTAMP AS OF."),
                new Construct("@ (?:V\\d+|\\d+)", "time travel with @", "Use VERSION AS OF or TIMESTAMP AS OF."),
                new Construct("\\| >", "the pipe operator", "Use a subquery in FROM, or WITH."),
                new Construct("IDENTIFIER \\(", "IDENTIFIER", "Write the name itself, in backticks if need be."),
                new Construct("TRANSFORM \\( [^()]* \\) USING", "TRANSFORM", SPARK),
                new Construct("\\( (?:SELECT|WITH \\S+ AS|TABLE [\\w`]+)", "subqueries inside expressions", JOINS),
                new Construct("^(?:INSERT .* )?TABLE \\S+(?: \\. \\S+)*$", "TABLE as a query", "Use SELECT * FROM."),
                new Construct("VALUES (?:(?:- )?[\\d.']\\S* , )*(?:NULL|TRUE|FALSE|\\w+ [('])", BARE_VALUES, ROWS));
    }

    private static List<Construct> expressions() {
        return List.of(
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
                        "Pass values from Java as ? parameters."),
                new Construct(
                        "[\\w`]+ : [\\w`\\[]+",
                        "paths into JSON or variants with a colon",
                        "Store the value as a STRUCT, and use a dot."));
    }
}
