package dev.silt.table.ingest;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Grouper;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.dml.MergeSpec;
import dev.silt.table.dml.MergeSpec.Action;
import dev.silt.table.dml.MergeSpec.Clause;
import dev.silt.table.dml.MergeSpec.When;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.operations.change.ChangeOperation;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges an appender's rows into the table by key. */
final class UpsertSink implements Sink {

    private final List<ColumnPath> keys;
    private final @Nullable ColumnPath sequence;
    private final @Nullable Expression deleteWhen;

    UpsertSink(TableLog log, List<ColumnPath> keys, @Nullable ColumnPath sequence, @Nullable Expression deleteWhen) {
        StructType schema = log.latest().schema();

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
    public boolean readsRows() {
        return true;
    }

    @Override
    public Storing start(List<Batch> rows, TableState base, Transaction transaction, Resources resources) {
        if (rows.isEmpty()) {
            return new AppendSink().start(rows, base, transaction, resources);
        }
        Input input = JavaRows.forMerge(sequence == null ? lastOfEachKey(rows) : rows);
        return new Upsert(ChangeOperation.merge(merge(), input, base, transaction, resources));
    }

    private record Upsert(ChangeOperation merge) implements Storing {
        @Override
        public Commit plan(TableState snapshot) {
            return merge.plan(snapshot);
        }

        @Override
        public boolean adaptTo(TableState winner) {
            return merge.adaptTo(winner);
        }

        @Override
        public void close() {
            merge.close();
        }
    }

    private MergeSpec merge() {
        List<Expression> sameKey = keys.stream()
                .map(key -> qualified("t", key).equalTo(qualified("s", key)))
                .toList();
        List<Clause> clauses = List.of(
                new Clause(When.MATCHED, Expressions.TRUE, Action.SET_ALL, List.of()),
                new Clause(When.NOT_MATCHED, Expressions.TRUE, Action.SET_ALL, List.of()));
        return new MergeSpec(
                "t",
                "s",
                List.of(),
                Expressions.and(sameKey),
                clauses,
                sequence,
                deleteWhen,
                /* mergeSchema= */ false,
                /* ignoreExtraColumns= */ false,
                /* castValues= */ false,
                /* missingKeysAreNull= */ true);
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
