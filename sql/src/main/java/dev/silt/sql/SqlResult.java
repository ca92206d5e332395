package dev.silt.sql;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import dev.silt.sql.plan.Step;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, or the one row of metrics of a statement that changes a table. Close it to release the query's
 * memory and temporary files. A query runs as its result is read, so reading can throw any
 * {@link dev.silt.columnar.SiltException} that the query causes.
 */
public final class SqlResult implements BatchSource {
    private static final int TEXTS_PER_BATCH = 1 << 13;

    private final BatchSource source;
    private final @Nullable Resources resources;
    private final boolean query;
    private boolean ended;
    private boolean closed;

    private SqlResult(BatchSource source, @Nullable Resources resources, boolean query) {
        this.source = source;
        this.resources = resources;
        this.query = query;
    }

    static SqlResult of(Step plan, SiltContext context) {
        Resources resources = Internals.resources(context, () -> false);
        try {
            return new SqlResult(plan.openAll(resources), resources, true);
        } catch (RuntimeException | Error e) {
            resources.close();
            throw e;
        }
    }

    /** Rows of Java values, as {@link Vector#get} gives them. */
    static SqlResult of(String ddl, List<? extends List<? extends @Nullable Object>> rows) {
        return of(Sql.schema(ddl), rows, true);
    }

    /** A result of one string column, whose values are computed a batch at a time. */
    static SqlResult ofTexts(String column, int count, IntFunction<String> texts) {
        StructType schema = new StructType().add(column, StringType.STRING);
        BatchSource batches = new BatchSource() {
            private int done;

            @Override
            public StructType schema() {
                return schema;
            }

            @Override
            public @Nullable Batch next() {
                int from = done;
                done = Math.min(count, from + TEXTS_PER_BATCH);
                return from == done
                        ? null
                        : Batch.of(
                                schema,
                                Vector.of(
                                        StringType.STRING,
                                        IntStream.range(from, done)
                                                .mapToObj(texts)
                                                .toList()));
            }

            @Override
            public void close() {}
        };
        return new SqlResult(batches, null, true);
    }

    /** A row of metrics with the columns in {@code ddl}, for those that are not all BIGINT. */
    static SqlResult metricsRow(String ddl, List<Object> values) {
        return of(Sql.schema(ddl), List.of(values), false);
    }

    /** A row of BIGINT metrics, from alternating names and values. */
    static SqlResult metrics(Object... namesAndCounts) {
        StructType schema = new StructType();
        List<Long> counts = new ArrayList<>();
        for (int i = 0; i < namesAndCounts.length; i += 2) {
            schema = schema.add((String) namesAndCounts[i], LongType.LONG);
            counts.add(((Number) namesAndCounts[i + 1]).longValue());
        }
        return of(schema, counts.isEmpty() ? List.of() : List.of(counts), false);
    }

    private static SqlResult of(
            StructType schema, List<? extends List<? extends @Nullable Object>> rows, boolean query) {
        List<Vector> columns = new ArrayList<>();
        for (StructField field : schema.fields()) {
            VectorBuilder column = VectorBuilder.of(field.getDataType(), rows.size());
            rows.forEach(row -> column.appendObject(row.get(columns.size())));
            columns.add(column.build());
        }
        List<Batch> batches = rows.isEmpty() ? List.of() : List.of(new Batch(schema, rows.size(), columns));
        return new SqlResult(BatchSource.of(schema, batches), null, query);
    }

    /** Returns true for the result of a query, SHOW, DESCRIBE, EXPLAIN or VACUUM DRY RUN, and false for metrics. */
    public boolean isQuery() {
        return query;
    }

    /** Returns the columns. Two may have the same name, and a statement such as USE has none. */
    @Override
    public StructType schema() {
        return source.schema();
    }

    /**
     * Returns the next batch, or null at the end. The result closes itself at the end and on a failure.
     *
     * @throws IllegalStateException if the result was closed before its end, or an earlier call failed
     */
    @Override
    public @Nullable Batch next() {
        if (ended) {
            return null;
        }
        if (closed) {
            throw new IllegalStateException("The result was closed, or has failed.");
        }
        Batch batch = null;
        try {
            batch = source.next();
            ended = batch == null;
            return batch;
        } finally {
            if (batch == null) {
                close();
            }
        }
    }

    /**
     * Reads all remaining rows into memory, with the Java values of {@link Vector#get}, and closes the result.
     *
     * @throws IllegalStateException if the result was closed before its end, or an earlier call failed
     */
    public List<List<@Nullable Object>> rows() {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Batch batch = next(); batch != null; batch = next()) {
            for (int row = 0; row < batch.size(); row++) {
                List<@Nullable Object> values = new ArrayList<>();
                for (Vector column : batch.columns()) {
                    values.add(column.get(row));
                }
                rows.add(values);
            }
        }
        return rows;
    }

    @Override
    public double progress() {
        return source.progress();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (resources) {
                source.close();
            }
        }
    }
}
