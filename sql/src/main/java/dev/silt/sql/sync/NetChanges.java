package dev.silt.sql.sync;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.sql.operator.SortedRows;
import dev.silt.table.model.ChangeType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reduces any number of commits to their net change for each key: at most one row to insert, update or delete.
 *
 * <p>Each changed row counts as added or removed. Sorting by key and then by a hash of the source row makes the
 * addition and the removal of the same row adjacent, so that they cancel. That drops rows that a commit only copied to
 * another file, and rows that were inserted and later deleted. The result does not depend on the order of the commits.
 */
final class NetChanges implements BatchSource {
    /** The name of the last output column: 1 for an inserted key, 0 for an updated one, and -1 for a deleted one. */
    static final String CHANGE = "_silt_sync_change";

    private static final StructType TYPE = new StructType().add("type", StringType.STRING);
    private static final Evaluator SIGN = Evaluator.bind(
            Expressions.call(
                    "if",
                    Expressions.column("type")
                            .in(List.of(ChangeType.INSERT.text(), ChangeType.UPDATE_POSTIMAGE.text())),
                    1L,
                    -1L),
            TYPE);

    private final KeyColumns keys;
    private final StructType schema;
    private final BatchSource sorted;
    private final List<Row> results = new ArrayList<>();
    private final List<Long> changes = new ArrayList<>();

    /** The last row that was taken, and the sum of the signs of the rows with its key and hash. */
    private @Nullable Row previous;

    private long sum;

    /** The rows of the current key that did not cancel. */
    private @Nullable Row added;

    private @Nullable Row removed;

    private record Row(StructVector values, List<Vector> key, int index, long hash) {}

    /** {@code source} has the columns that {@code columns} scans, and then the change type. */
    NetChanges(BatchSource source, TargetColumns columns, KeyColumns keys, Resources resources) {
        this.keys = keys;
        schema = columns.schema().add(CHANGE, LongType.LONG);
        StructType signed = new StructType()
                .add("row", columns.schema())
                .add("hash", LongType.LONG)
                .add("sign", LongType.LONG);
        RowHashes hashes = new RowHashes();
        List<SortKey> order = new ArrayList<>(keys.order(ColumnPath.of("row")));
        order.add(SortKey.ascending(ColumnPath.of("hash")));
        sorted = new SortedRows(
                columns.map(source, signed, batch -> signed(batch, columns.make(batch), hashes, signed)),
                order,
                Long.MAX_VALUE,
                resources);
    }

    /** For each row of a source of changes, 1 if it was added and -1 if it was removed. */
    static LongVector signs(Batch changes) {
        return (LongVector)
                SIGN.evaluate(Batch.of(TYPE, changes.column(changes.columns().size() - 1)));
    }

    private static Batch signed(Batch source, TargetColumns.Made made, RowHashes hashes, StructType schema) {
        Vector hash = hashes.ofChanges(source);
        Vector sign = signs(source);
        int[] kept = made.sourceRows();
        return Batch.of(
                schema,
                made.rows().asStruct(),
                kept == null ? hash : Gather.rows(hash, kept, 0, kept.length),
                kept == null ? sign : Gather.rows(sign, kept, 0, kept.length));
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        while (results.isEmpty()) {
            Batch batch = sorted.next();
            if (batch == null) {
                endKey();
                return results.isEmpty() ? null : takeResults();
            }
            take(batch);
        }
        return takeResults();
    }

    @Override
    public void close() {
        sorted.close();
    }

    private void take(Batch batch) {
        StructVector values = (StructVector) batch.column(0);
        List<Vector> key = keys.of(values);
        LongVector hashes = (LongVector) batch.column(1);
        LongVector signs = (LongVector) batch.column(2);
        for (int index = 0; index < batch.size(); index++) {
            Row row = new Row(values, key, index, hashes.getLong(index));
            if (previous != null && KeyColumns.compare(previous.key, previous.index, key, index) != 0) {
                endKey();
            } else if (previous != null && previous.hash != row.hash) {
                endEqualRows();
            }
            previous = row;
            sum += signs.getLong(index);
        }
    }

    private void endEqualRows() {
        if (sum > 1 || (sum > 0 && added != null)) {
            Row row = Objects.requireNonNull(previous);
            throw keys.repeated(row.key, row.index);
        } else if (sum > 0) {
            added = previous;
        } else if (sum < 0) {
            removed = previous;
        }
        sum = 0;
    }

    private void endKey() {
        endEqualRows();
        Row result = added != null ? added : removed;
        if (result != null) {
            results.add(result);
            changes.add(added == null ? -1L : removed == null ? 1L : 0L);
        }
        added = null;
        removed = null;
    }

    @SuppressWarnings("ReferenceEquality") // Rows of one batch share their vector.
    private Batch takeResults() {
        List<Vector> batches = new ArrayList<>();
        int[] sources = new int[results.size()];
        int[] rows = new int[results.size()];
        for (int i = 0; i < rows.length; i++) {
            Row row = results.get(i);
            if (i == 0 || row.values != results.get(i - 1).values) {
                batches.add(row.values);
            }
            sources[i] = batches.size() - 1;
            rows[i] = row.index;
        }
        List<Vector> columns =
                new ArrayList<>(((StructVector) Gather.rows(batches, new Picks(sources, rows))).fields());
        columns.add(Vector.of(LongType.LONG, changes));
        results.clear();
        changes.clear();
        return new Batch(schema, rows.length, columns);
    }
}
