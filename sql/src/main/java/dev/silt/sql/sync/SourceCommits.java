package dev.silt.sql.sync;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.changefeed.ChangeChecks;
import dev.silt.table.operations.changefeed.ChangeRange;
import dev.silt.table.scan.ChangeReader;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The commits of the source that one commit of the target applies.
 *
 * @param before the version whose rows the target has
 * @param after the version of the last commit
 */
record SourceCommits(TableLog log, TableState before, List<LogEntry> commits, TableState after) {
    /**
     * These limits bound the work that a failure loses and that a merge spills. A single commit is taken at any size.
     */
    private static final int MOST_COMMITS = 1000;

    private static final long MOST_BYTES = 4L << 30;

    /** The commits after {@code before}, up to {@code latest} or a limit. */
    static SourceCommits after(TableLog log, TableState before, TableState latest, Resources resources) {
        long first = before.version() + 1;
        List<LogEntry> read = resources
                .workers()
                .map(
                        (int) Math.min(MOST_COMMITS, latest.version() - before.version()),
                        i -> log.changes(first + i, first + i).get(0));
        int count = 0;
        for (long bytes = 0; count < read.size() && bytes < MOST_BYTES; count++) {
            bytes += ChangeRange.bytes(read.get(count));
        }
        long last = before.version() + count;
        return new SourceCommits(log, before, read.subList(0, count), last == latest.version() ? latest : log.at(last));
    }

    /**
     * Throws unless the columns that the sync has read so far are still there, as the same columns, in every commit.
     * Dropping or renaming one changes every row, and no commit lists those rows.
     */
    void requireColumnsKept(StructType scanned, Expression filter) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(scanned.fieldNames());
        ExpressionTrees.columns(filter).forEach(path -> names.add(path.names().get(0)));
        TableMetadata read = ChangeChecks.narrowed(before.metadata(), names::contains);
        StructType now = after.schema();
        if (!SchemaEvolution.merge(now, read.schema()).equals(now)
                || !SchemaFit.isReadable(read, after.metadata())
                || !read.schema().fields().stream()
                        .allMatch(column ->
                                ColumnMapping.isSameColumn(column, SchemaRules.column(now, column.getName())))) {
            throw new InvalidCallException("Between its versions " + before.version() + " and " + after.version() + ", "
                    + log.storage().location() + " changed its partitioning, or dropped, renamed or replaced a column"
                    + " that the sync reads.");
        }
        ChangeChecks checks = new ChangeChecks(
                log, before.metadata(), after, name -> names.contains(name) || SchemaRules.indexOf(now, name) >= 0);
        commits.forEach(checks::requireReadable);
    }

    /** Throws if one of the commits removes a row that meets the filter. */
    void requireOnlyInserts(Expression filter, Resources resources) {
        for (LogEntry commit : commits) {
            if (commit.actions(RemovedFile.class).stream().anyMatch(RemovedFile::dataChange)
                    && removesRows(commit, filter, resources)) {
                throw new InvalidCallException("Version " + commit.version() + " of "
                        + log.storage().location() + " ("
                        + Objects.requireNonNullElse(commit.info().operation(), "an unknown operation")
                        + ") deleted or rewrote rows, and a sync without keys can only append. To apply such changes,"
                        + " name the key columns with on().");
            }
        }
    }

    /** The added and removed rows that meet the filter, with these columns and then the change type. */
    BatchSource rows(StructType columns, Expression filter, Resources resources) {
        return new ChangeReader(log, commits, after.metadata(), columns, filter, resources);
    }

    /**
     * As {@link #rows}, but may leave out rows that were both removed and added, such as those that a rewrite copied.
     */
    BatchSource rowsWithFewCopies(StructType columns, Expression filter, Resources resources) {
        long all = commits.stream().mapToLong(ChangeRange::bytes).sum();
        long rewritten = commits.stream()
                .filter(commit -> commit.actions(ChangeFile.class).isEmpty() && ChangeChecks.mayCarryRowsOver(commit))
                .mapToLong(ChangeRange::bytes)
                .sum();
        // Finding copied rows takes a second read, which is worthwhile only if most of the bytes are rewritten files.
        return rewritten > all / 2
                ? CopiedRows.without(() -> rows(columns, filter, resources), all, resources)
                : rows(columns, filter, resources);
    }

    private boolean removesRows(LogEntry commit, Expression filter, Resources resources) {
        try (BatchSource rows =
                new ChangeReader(log, List.of(commit), after.metadata(), new StructType(), filter, resources)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                LongVector signs = NetChanges.signs(batch);
                if (IntStream.range(0, batch.size()).anyMatch(row -> signs.getLong(row) < 0)) {
                    return true;
                }
            }
        }
        return false;
    }
}
