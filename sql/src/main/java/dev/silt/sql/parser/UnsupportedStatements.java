package dev.silt.sql.parser;

import static dev.silt.table.sql.UnsupportedSyntax.JOINS;
import static dev.silt.table.sql.UnsupportedSyntax.QUERY_ENGINE;
import static dev.silt.table.sql.UnsupportedSyntax.SUBTOTALS;

import dev.silt.columnar.SiltException;
import dev.silt.table.sql.SqlErrors;
import dev.silt.table.sql.UnsupportedSyntax;
import dev.silt.table.sql.UnsupportedSyntax.Construct;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** The statements and clauses of Spark and Delta that Silt's grammar lacks, each with what to use in its place. */
final class UnsupportedStatements {
    static final String BARE_VALUES = "VALUES with expressions outside brackets";
    static final String ROWS = "Put each row in brackets.";

    private static final String TABLE_FUNCTIONS =
            "The functions in FROM are range and table_changes. Put explode in the select list, and read a file as in parquet.`path`.";

    private static final String COPY = "Copy the table with CREATE TABLE ... DEEP CLONE.";
    private static final String LEAVE_OUT = "Leave it out.";
    private static final String SPARK = "Use Spark for this.";

    private UnsupportedStatements() {}

    /** All the constructs to look for after a syntax error, in the order in which they are tried. */
    static List<Construct> all() {
        return Stream.of(statements(), definitions(), queries(), UnsupportedSyntax.inExpressionsAndColumns())
                .flatMap(List::stream)
                .toList();
    }

    /** The error for a function in FROM that Silt lacks. */
    static SiltException tableFunction(Token function) {
        String name = function.getText().toLowerCase(Locale.ROOT);
        return SqlErrors.lacking(function, "the table function " + name, TABLE_FUNCTIONS);
    }

    private static List<Construct> statements() {
        return List.of(
                new Construct("^TRUNCATE .* PARTITION", "TRUNCATE of a partition", "Use DELETE FROM with a WHERE."),
                new Construct(
                        "SHALLOW CLONE",
                        "SHALLOW CLONE",
                        "Use DEEP CLONE, whose copy does not depend on the source's files."),
                new Construct(
                        "^((?:DROP|ALTER|DESCRIBE|DESC) (?:DATABASE|SCHEMA|NAMESPACE|CATALOG)|CREATE CATALOG)",
                        "$1",
                        "Use the catalog's own tools for this."),
                new Construct(
                        "^CREATE (?:DATABASE|SCHEMA) .* (COMMENT|LOCATION|WITH)",
                        "a schema's $1 clause",
                        "Leave it out, or use the catalog's own tools."),
                new Construct(
                        "^((?:CREATE|USE) NAMESPACE|SHOW (?:TABLE|VIEWS|NAMESPACES|CURRENT))",
                        "$1",
                        "Use CREATE SCHEMA, USE, SHOW SCHEMAS and SHOW TABLES."),
                new Construct("^(SHOW CREATE TABLE)", "$1", "Use DESCRIBE, DESCRIBE DETAIL and SHOW TBLPROPERTIES."),
                new Construct(
                        "^SHOW PARTITIONS .* PARTITION",
                        "SHOW PARTITIONS with a filter",
                        "Use SELECT DISTINCT of the partition columns, or silt inspect."),
                new Construct(
                        "^SHOW TBLPROPERTIES .* \\(",
                        "SHOW TBLPROPERTIES of one key",
                        "Leave the key out, to see all."),
                new Construct(
                        "^(?:CREATE|DROP|DESCRIBE|DESC|SHOW)(?: OR REPLACE| TEMP| TEMPORARY| USER| SYSTEM| ALL)* (?:FUNCTIONS?|PROCEDURES?)",
                        "statements about functions",
                        "See docs/read/expressions.md for the functions that Silt has."),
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
                new Construct("\\) (UPDATE|DELETE)", "WITH before $1", "Use MERGE, which takes a WITH."),
                new Construct("REPLACE (USING|ON)", "REPLACE $1", "Use REPLACE WHERE, or MERGE."));
    }

    private static List<Construct> definitions() {
        return List.of(
                new Construct(
                        "RENAME TO",
                        "RENAME TO",
                        "Give the table a second name with CREATE TABLE ... LOCATION, or copy it with DEEP CLONE."),
                new Construct("SET (LOCATION|SERDE|SERDEPROPERTIES|FILEFORMAT)", "SET $1", COPY),
                new Construct(
                        "((?:ADD|DROP|RECOVER)(?: IF NOT EXISTS| IF EXISTS)? PARTITIONS?)",
                        "$1",
                        "Partitions come and go with their rows. Use INSERT or DELETE."),
                new Construct(
                        "TRUNCATE HISTORY",
                        "TRUNCATE HISTORY",
                        "Leave it out. The feature is dropped at once, and the history is kept."),
                new Construct("(SYNC IDENTITY)", "$1", SPARK),
                new Construct("REPLACE COLUMNS", "REPLACE COLUMNS", "Use ADD COLUMNS, DROP COLUMNS and ALTER COLUMN."),
                new Construct("SET NOT NULL", "SET NOT NULL", "Use ADD CONSTRAINT name CHECK (column IS NOT NULL)."),
                new Construct("DROP COLUMNS? IF EXISTS", "DROP COLUMN IF EXISTS", "Leave IF EXISTS out."),
                new Construct(
                        "CHANGE(?: COLUMN)? (?!COLUMN )[\\w`]+ (?!(?:TYPE|COMMENT|DROP|AFTER) )[\\w`]+ \\w+",
                        "CHANGE COLUMN with a new name and type",
                        "Use RENAME COLUMN and ALTER COLUMN ... TYPE."),
                new Construct(
                        "PARTITIONED BY \\((?: \\S+ ,)* \\w+ \\(",
                        "partition transforms",
                        "Partition by a generated column, such as dt DATE GENERATED ALWAYS AS (date(ts))."),
                new Construct("(CLUSTERED BY|SKEWED BY|CLUSTER BY AUTO)", "$1", "Use CLUSTER BY (columns)."),
                new Construct("(STORED AS|STORED BY|ROW FORMAT)", "$1", "Leave it out. Every table is a Delta table."),
                new Construct("OPTIONS \\(", "OPTIONS", "Use TBLPROPERTIES and LOCATION."));
    }

    private static List<Construct> queries() {
        return List.of(
                new Construct("(?:(?:NATURAL|INNER|CROSS|LEFT|RIGHT|FULL|OUTER|SEMI|ANTI) )*JOIN", "joins", JOINS),
                new Construct("(LATERAL(?: VIEW)?|PIVOT|UNPIVOT)(?: \\((?: \\S+)?)?", "$1", QUERY_ENGINE),
                new Construct("(EXCEPT|INTERSECT|MINUS)(?: \\((?: \\S+)?)?", "$1", QUERY_ENGINE),
                new Construct("(?:WITH )?(ROLLUP|CUBE|GROUPING SETS)", "$1", SUBTOTALS),
                new Construct("GROUP BY \\( \\)", "GROUP BY ()", LEAVE_OUT),
                new Construct(
                        "TABLESAMPLE(?: \\()?",
                        "TABLESAMPLE",
                        "Use LIMIT, or a condition such as pmod(hash(id), 100) < 10."),
                new Construct("(SORT BY|DISTRIBUTE BY|CLUSTER BY(?! \\(| NONE))", "$1 in a query", "Use ORDER BY."),
                new Construct("FROM (\\w+) \\((?= \\))", "the table function $1 without arguments", TABLE_FUNCTIONS),
                new Construct("FROM EXPLODE(?:_OUTER)? \\(", "the table function explode", TABLE_FUNCTIONS),
                new Construct("WITH RECURSIVE", "WITH RECURSIVE", "Use range for a series of numbers."),
                new Construct(
                        "(SYSTEM_VERSION|SYSTEM_TIME) AS OF", "$1 AS OF", "Use VERSION AS OF or TIMESTAMP AS OF."),
                new Construct("@ (?:V\\d+|\\d+)", "time travel with @", "Use VERSION AS OF or TIMESTAMP AS OF."),
                new Construct("\\| >", "the pipe operator", "Use a subquery in FROM, or WITH."),
                new Construct("TRANSFORM \\( [^()]* \\) USING", "TRANSFORM", SPARK),
                new Construct("^(?:INSERT .* )?TABLE \\S+(?: \\. \\S+)*$", "TABLE as a query", "Use SELECT * FROM."),
                new Construct("VALUES (?:(?:- )?[\\d.']\\S* , )*(?:NULL|TRUE|FALSE|\\w+ [('])", BARE_VALUES, ROWS));
    }
}
