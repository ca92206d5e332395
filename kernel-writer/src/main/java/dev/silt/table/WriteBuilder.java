package dev.silt.table;

import dev.silt.columnar.BadInputException;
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
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One write, which is one commit. If it fails, the table is as it was.
 *
 * <p>An append conflicts only with a change of schema or partitioning that its files do not fit. An overwrite that loses
 * a race keeps its files and works out again what it replaces, so it acts as if it had come second.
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

    /** Replaces all rows. */
    public WriteBuilder overwrite() {
        return mode(Mode.OVERWRITE);
    }

    /** Replaces the rows of the partitions that the input has rows for. An unpartitioned table is one partition. */
    public WriteBuilder overwritePartitions() {
        return mode(Mode.OVERWRITE_PARTITIONS);
    }

    /** Replaces the rows that meet a condition, with a parameter for each {@code ?}. Every new row must meet it too. */
    public WriteBuilder replaceWhere(String condition, @Nullable Object... parameters) {
        return replaceWhere(Sql.expression(condition, parameters));
    }

    /** Replaces the rows that meet a condition. Every new row must meet it too. */
    public WriteBuilder replaceWhere(Expression condition) {
        request.replaced = condition;
        return mode(Mode.REPLACE_WHERE);
    }

    /** Adds the input's new columns to the table, nested ones too. */
    public WriteBuilder mergeSchema() {
        request.mergeSchema = true;
        return this;
    }

    /** With {@link #overwrite}, replaces the schema and the partitioning too. */
    public WriteBuilder overwriteSchema() {
        request.overwriteSchema = true;
        return this;
    }

    /**
     * The schema of the table, in place of the input's, if this write creates it or overwrites its schema. Otherwise the
     * table must have these columns, or gain them by {@link #mergeSchema}.
     */
    public WriteBuilder schema(StructType columns) {
        request.schema = columns;
        return this;
    }

    /** As {@link #schema(StructType)}, from text such as {@code id BIGINT NOT NULL, ts TIMESTAMP}. */
    public WriteBuilder schema(String ddl) {
        return schema(Sql.schema(ddl));
    }

    /** As {@link CreateBuilder#partitionBy}. A table that keeps its schema must be partitioned like this already. */
    public WriteBuilder partitionBy(String... columns) {
        request.definition.partitionBy(List.of(columns));
        return this;
    }

    /** As {@link CreateBuilder#sortBy}. It becomes the table's order, for this write and later ones. */
    public WriteBuilder sortBy(String... keys) {
        request.definition.sortBy(List.of(keys));
        return this;
    }

    /** As {@link CreateBuilder#clusterBy}. It becomes the table's clustering. */
    public WriteBuilder clusterBy(String... columns) {
        request.definition.clusterBy(List.of(columns));
        return this;
    }

    /** Sets a table property in the same commit. */
    public WriteBuilder property(String key, String value) {
        request.definition.property(key, value);
        return this;
    }

    /**
     * Masks a column or a nested field before it is stored, now and in every later write by Silt. The mask is {@code hash},
     * {@code null}, {@code redact}, {@code last4}, {@code email}, {@code month}, {@code year}, or a SQL expression of the
     * column. The run throws {@link InvalidCallException} if the column has another mask, or raw values in rows that stay.
     */
    public WriteBuilder mask(String column, String mask) {
        request.masking = request.masking.with(column, mask);
        return this;
    }

    @Override
    Set<String> maskedColumns() {
        return request.masking.asked().keySet();
    }

    /** The size of this write's files, in place of the table's {@code delta.targetFileSize}. */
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
     * Writes and commits. All work is finished when it returns.
     *
     * @throws BadInputException if the rows cannot be stored as they are
     * @throws ConflictException if another writer changed the table in a way that the write cannot follow
     * @throws UnknownOutcomeException if the store's answer was lost; after any other exception the table is as it was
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

    // An overwrite narrowed by a condition is how Spark spells replace-where.
    private WriteBuilder mode(Mode next) {
        if (request.mode != Mode.APPEND && request.mode != Mode.OVERWRITE && next != Mode.OVERWRITE) {
            throw new InvalidCallException(
                    "A write takes only one condition for the rows that it replaces: the partitions written, or one replace-where.");
        }
        request.mode = next == Mode.OVERWRITE && request.mode != Mode.APPEND ? request.mode : next;
        return this;
    }
}
