package dev.silt.table;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.operations.write.WriteOperation;
import dev.silt.table.operations.write.WriteRequest;
import dev.silt.table.operations.write.WriteRequest.Mode;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An append or an overwrite, in one commit. Get one from {@link DeltaTable#write(Iterable)} or its overloads. It
 * appends unless {@link #overwrite}, {@link #overwritePartitions} or {@code replaceWhere} is called.
 *
 * <p>An append does not conflict with other writers' changes to rows. If another writer commits before an overwrite,
 * the overwrite keeps its new files and works out again what to remove, so it also replaces the rows that the other
 * writer added. To fail instead, use {@link #derivedFrom(Snapshot) derivedFrom}.
 */
public final class WriteBuilder extends CommitBuilder<WriteBuilder> {
    private final DeltaTable table;
    private final BiFunction<Transaction, Boolean, Input> input;
    private final WriteRequest request = new WriteRequest();

    /** {@code input} is told whether the write may add columns. */
    WriteBuilder(DeltaTable table, BiFunction<Transaction, Boolean, Input> input) {
        this.table = table;
        this.input = input;
        request.mayCreate = table.createsOnWrite();
        request.masking = table.context().masking();
    }

    /**
     * Replaces all of the table's rows with the input. With {@link #overwritePartitions} or {@code replaceWhere}, only
     * the rows that those select are replaced.
     */
    public WriteBuilder overwrite() {
        return mode(Mode.OVERWRITE);
    }

    /**
     * Replaces the partitions for which the input has rows (dynamic partition overwrite). An unpartitioned table counts
     * as one partition.
     *
     * @throws InvalidCallException if this method or {@code replaceWhere} has been called already
     */
    public WriteBuilder overwritePartitions() {
        return mode(Mode.OVERWRITE_PARTITIONS);
    }

    /**
     * Replaces the rows that meet a SQL condition, as {@link #replaceWhere(Expression)} does. Each {@code ?} takes the
     * next parameter.
     *
     * @throws InvalidCallException if the SQL cannot be parsed, or the rows to replace have been selected already
     */
    public WriteBuilder replaceWhere(String condition, @Nullable Object... parameters) {
        return replaceWhere(Sql.expression(condition, parameters));
    }

    /**
     * Replaces the rows that meet a condition. Every new row must meet it too, or {@link #run} throws
     * {@link BadRowException}.
     *
     * @throws InvalidCallException if {@code replaceWhere} or {@link #overwritePartitions} has been called already
     */
    public WriteBuilder replaceWhere(Expression condition) {
        request.replaced = condition;
        return mode(Mode.REPLACE_WHERE);
    }

    /**
     * Turns on schema evolution: the input's columns and nested fields that the table lacks are added, as nullable, in
     * the same commit. By default such a column fails the write.
     */
    public WriteBuilder mergeSchema() {
        request.mergeSchema = true;
        return this;
    }

    /** Replaces the schema and the partitioning too. It needs an {@link #overwrite} of all rows. */
    public WriteBuilder overwriteSchema() {
        request.overwriteSchema = true;
        return this;
    }

    /**
     * Sets the table's schema if this write creates the table or overwrites its schema. The default is the input's
     * schema. In any other write, the table must have these columns or gain them through {@link #mergeSchema}.
     */
    public WriteBuilder schema(StructType columns) {
        request.schema = columns;
        return this;
    }

    /**
     * As {@link #schema(StructType)}, from text such as {@code id BIGINT NOT NULL, ts TIMESTAMP}.
     *
     * @throws InvalidCallException if the text cannot be parsed
     */
    public WriteBuilder schema(String ddl) {
        return schema(Sql.schema(ddl));
    }

    /**
     * Sets the partition columns, as in {@link CreateBuilder#partitionBy}, if this write creates the table or
     * overwrites its schema. In any other write, the table must already be partitioned this way.
     */
    public WriteBuilder partitionBy(String... columns) {
        request.definition.partitionBy(List.of(columns));
        return this;
    }

    /** Sets the table's sort order, as in {@link CreateBuilder#sortBy}, for this write and later ones. */
    public WriteBuilder sortBy(String... keys) {
        request.definition.sortBy(List.of(keys));
        return this;
    }

    /** Sets the table's clustering columns in the same commit, as in {@link CreateBuilder#clusterBy}. */
    public WriteBuilder clusterBy(String... columns) {
        request.definition.clusterBy(List.of(columns));
        return this;
    }

    /**
     * Sets a table property in the same commit.
     *
     * @throws InvalidCallException if a {@code delta.} property is unknown or cannot be set
     */
    public WriteBuilder property(String key, String value) {
        request.definition.property(key, value);
        return this;
    }

    /**
     * Masks a column or nested field before it is stored. The mask is saved in the table's schema, so every later write
     * by Silt applies it too. It is {@code hash}, {@code null}, {@code redact}, {@code last4}, {@code email},
     * {@code month}, {@code year}, or a SQL expression of the column.
     *
     * <p>{@link #run} throws {@link InvalidCallException} if the column already has another mask, or if the table has
     * rows that were stored without this one and the write does not overwrite them all.
     *
     * @throws InvalidCallException if an earlier call gave the column another mask
     */
    public WriteBuilder mask(String column, String mask) {
        request.masking = request.masking.with(column, mask);
        return this;
    }

    @Override
    Set<String> maskedColumns() {
        return request.masking.asked().keySet();
    }

    /**
     * Sets the target size of this write's data files. The default is the table's {@code delta.targetFileSize}, or else
     * 256 MiB.
     *
     * @throws InvalidCallException if the size is not positive
     */
    public WriteBuilder targetFileSize(long bytes) {
        if (bytes <= 0) {
            throw new InvalidCallException("The target file size must be positive, not " + bytes + ".");
        }
        request.targetFileSize = bytes;
        return this;
    }

    WriteBuilder define(String name, boolean replace, @Nullable String description) {
        request.operation = name;
        request.onlyCreates = !replace;
        request.definition.description(description);
        return replace ? overwrite().overwriteSchema() : this;
    }

    /**
     * Writes the data files and commits them. No work continues in the background after it returns.
     *
     * @throws BadInputException if the rows do not fit the table's schema, its constraints or the replace-where
     *     condition
     * @throws InvalidCallException if an option does not suit the table, or the write is an overwrite and the table has
     *     {@code delta.appendOnly}
     * @throws ConflictException if a concurrent commit replaced the table, changed its schema, partitioning or
     *     constraints so that the written files no longer fit, or broke a condition from {@link #derivedFrom(Scan)
     *     derivedFrom} or {@link #offsets}
     * @throws CancellationException if the write was cancelled, interrupted or reached its time limit
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public WriteResult run() {
        refuseMaskingTwice();
        if (request.overwriteSchema && request.mode != Mode.OVERWRITE) {
            throw new InvalidCallException(
                    "The schema can be overwritten only together with all rows. Use overwrite().");
        }
        return new WriteResult(run(
                "write",
                table,
                (transaction, resources) -> WriteOperation.run(
                        request, input.apply(transaction, request.mergeSchema), transaction, resources)));
    }

    // Spark writes replace-where as an overwrite plus a condition, so the two calls may be combined in either order.
    private WriteBuilder mode(Mode next) {
        if (request.mode != Mode.APPEND && request.mode != Mode.OVERWRITE && next != Mode.OVERWRITE) {
            throw new InvalidCallException(
                    "A write takes only one condition for the rows that it replaces: the partitions written, or one replace-where.");
        }
        request.mode = next == Mode.OVERWRITE && request.mode != Mode.APPEND ? request.mode : next;
        return this;
    }
}
