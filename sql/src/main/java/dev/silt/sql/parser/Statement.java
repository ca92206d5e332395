package dev.silt.sql.parser;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.sql.Assignment;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The syntax tree of a statement. Its table and column names are not yet resolved. */
public sealed interface Statement {
    record Read(Query query, boolean explain) implements Statement {}

    /** CREATE TABLE. {@code columns} is empty if none are listed. */
    record CreateTable(
            TableName table,
            IfPresent ifPresent,
            StructType columns,
            @Nullable String location,
            List<String> partitionBy,
            List<ColumnPath> clusterBy,
            @Nullable String comment,
            Map<String, String> properties,
            @Nullable Query query,
            @Nullable Original original)
            implements Statement {}

    /** The table that CLONE copies, or whose definition LIKE takes. */
    record Original(TableName table, Query.@Nullable AsOf asOf, boolean withRows) {}

    /** What CREATE TABLE does if the table exists: fail, keep it (IF NOT EXISTS) or replace it (OR REPLACE). */
    enum IfPresent {
        FAIL,
        KEEP,
        REPLACE
    }

    /**
     * CREATE TEMP VIEW. {@code view} builds the query for a statement's time, so that {@code now()} is current at each
     * use.
     */
    record CreateView(String name, Function<Instant, Query.Relation> view, boolean replace) implements Statement {}

    record Drop(TableName name, boolean view, boolean ifExists) implements Statement {}

    /** USE. {@code level} is null if the statement does not say whether it names a catalog or a schema. */
    record Use(@Nullable Level level, List<String> name) implements Statement {}

    record CreateSchema(List<String> name, boolean ifNotExists) implements Statement {}

    /** SHOW CATALOGS, SCHEMAS or TABLES. {@code parent} is empty for the current one. */
    record ShowNames(
            Level level, List<String> parent, @Nullable String pattern) implements Statement {}

    /** The parts of a table's name. */
    enum Level {
        CATALOG,
        SCHEMA,
        TABLE
    }

    record Alter(TableName table, TableChange change) implements Statement {}

    /** INSERT. {@code columns} is empty if none are listed. */
    record Insert(
            TableName table,
            boolean overwrite,
            List<Assignment> partition,
            List<String> columns,
            boolean byName,
            @Nullable Expression replaceWhere,
            Query query)
            implements Statement {}

    record Merge(
            TableName table,
            String alias,
            boolean evolveSchema,
            Query.Relation source,
            Expression on,
            List<Clause> clauses)
            implements Statement {}

    /** A WHEN clause of a MERGE. One that neither deletes nor has values is UPDATE SET * or INSERT *. */
    record Clause(Match match, @Nullable Expression condition, boolean delete, Map<ColumnPath, Expression> values) {}

    /** The rows that a clause is about. */
    enum Match {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    record Update(TableName table, String alias, Map<ColumnPath, Expression> values, Expression where)
            implements Statement {}

    record Delete(TableName table, String alias, Expression where) implements Statement {}

    /** OPTIMIZE, or with {@code purge} REORG. */
    record Optimize(TableName table, @Nullable Expression where, List<ColumnPath> zOrderBy, boolean full, boolean purge)
            implements Statement {}

    record Vacuum(TableName table, @Nullable Duration retention, boolean dryRun) implements Statement {}

    record Restore(TableName table, Query.AsOf asOf) implements Statement {}

    record Describe(
            TableName table, Aspect aspect, @Nullable Expression limit) implements Statement {}

    /** What DESCRIBE or SHOW tells about a table. */
    enum Aspect {
        COLUMNS,
        COLUMN_NAMES,
        PARTITIONS,
        DETAIL,
        HISTORY,
        PROPERTIES
    }

    record Convert(String location, StructType partitionColumns) implements Statement {}
}
