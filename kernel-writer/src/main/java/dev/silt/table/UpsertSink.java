package dev.silt.table;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Grouper;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.Commit;
import dev.silt.table.ingest.AppendSink;
import dev.silt.table.ingest.Sink;
import dev.silt.table.log.TableState;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges an appender's rows into the table by key. */
final class UpsertSink implements Sink {
    private final DeltaTable table;
    private final List<ColumnPath> keys;
    private final @Nullable ColumnPath sequence;
    private final @Nullable Expression deleteWhen;

    UpsertSink(
            DeltaTable table, List<ColumnPath> keys, @Nullable ColumnPath sequence, @Nullable Expression deleteWhen) {
        StructType schema = table.snapshot().schema();
        this.table = table;
        this.keys = keys.stream()
                .map(key -> WriteSpec.resolve(key, schema, "be a key"))
                .toList();
        this.sequence = sequence == null ? null : WriteSpec.resolve(sequence, schema, "sequence an upsert");
        this.deleteWhen = deleteWhen;
        if (deleteWhen != null) {
            Evaluator.bindCondition(deleteWhen, schema);
        }
    }

    @Override
    public void checkTable(TableState state) {
        state.checkRowsRemovable();
    }

    @Override
    public void checkRows(Batch rows) {
        keys.forEach(key -> requireNoNull(rows, key, "null cannot be the key of an upsert"));
        if (sequence != null) {
            requireNoNull(rows, sequence, "null cannot sequence an upsert");
        }
    }

    @Override
    public long store(TableState base, List<Batch> rows, Consumer<Commit> amend) {
        if (rows.isEmpty()) {
            return new AppendSink(table.log()).store(base, rows, amend);
        }
        MergeBuilder merge = table.merge(sequence == null ? lastOfEachKey(rows) : rows)
                .missingKeysAreNull()
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll();
        keys.forEach(key -> merge.on(qualified("t", key).equalTo(qualified("s", key))));
        if (sequence != null) {
            merge.sequenceBy(sequence);
        }
        if (deleteWhen != null) {
            merge.deleteWhen(deleteWhen);
        }
        merge.amendment = amend;
        merge.tableId = base.metadata().id();
        return merge.run().version();
    }

    private List<Batch> lastOfEachKey(List<Batch> batches) {
        Grouper grouper = new Grouper(
                keys.stream().map(key -> key.in(batches.get(0)).type()).toList());
        BitSet seen = new BitSet();
        List<Batch> kept = new ArrayList<>();
        for (int i = batches.size() - 1; i >= 0; i--) {
            Batch batch = batches.get(i);
            int[] groups =
                    grouper.groups(keys.stream().map(key -> key.in(batch)).toList());
            int[] rows = new int[groups.length];
            int first = rows.length;
            for (int row = rows.length - 1; row >= 0; row--) {
                if (!seen.get(groups[row])) {
                    seen.set(groups[row]);
                    rows[--first] = row;
                }
            }
            kept.add(first == 0 ? batch : Gather.rows(batch, rows, first, rows.length));
        }
        Collections.reverse(kept);
        return kept;
    }

    private static Expression qualified(String alias, ColumnPath column) {
        return Expressions.column(
                Stream.concat(Stream.of(alias), column.names().stream()).toArray(String[]::new));
    }

    private static void requireNoNull(Batch rows, ColumnPath column, String problem) {
        Vector values = column.in(rows);
        for (int row = 0; values.validity() != null && row < rows.size(); row++) {
            if (values.isNull(row)) {
                throw new BadRowException(rows.describe(row), column.toString(), problem);
            }
        }
    }
}
