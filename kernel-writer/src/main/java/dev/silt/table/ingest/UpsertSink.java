package dev.silt.table.ingest;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Grouper;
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
import dev.silt.table.log.TableState;
import dev.silt.table.masks.MaskedConditions;
import dev.silt.table.masks.Masking;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.operations.change.ChangeHistory;
import dev.silt.table.operations.change.ChangeOperation;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.sql.Assignment;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges an appender's rows into the table by key. */
final class UpsertSink implements Sink {

    private final List<ColumnPath> keys;
    private final List<ColumnPath> sequence;
    private final @Nullable Expression deleteWhen;
    private final @Nullable DeleteMarker marker;
    private final boolean mergeSchema;
    private final @Nullable UpsertRevision revision;

    UpsertSink(StructType schema, AppenderSpec options) {
        keys = options.keys().stream()
                .map(key -> WriteSpec.resolve(key, schema, "be a key"))
                .toList();
        sequence = options.sequence().stream()
                .map(column -> WriteSpec.resolve(column, schema, "sequence an upsert"))
                .toList();
        deleteWhen = options.deleteWhen();
        marker = deleteWhen == null ? null : new DeleteMarker(deleteWhen, schema);
        mergeSchema = options.mergeSchema();
        revision = options.revision();
    }

    @Override
    public void checkTable(TableState state) {
        state.checkRowsRemovable();
        MaskedConditions masked = new MaskedConditions(state.metadata());
        keys.forEach(masked::requireKey);
        sequence.forEach(masked::requireOrder);
    }

    @Override
    public StructType storedColumns(StructType input, StructType table) {
        return marker == null ? input : marker.storedColumns(input, table);
    }

    @Override
    public UnaryOperator<Batch> fitter(StructType input, TableMetadata table) {
        UnaryOperator<Batch> fitter = marker == null ? Sink.super.fitter(input, table) : marker.fitter(input, table);
        return batch -> {
            Batch rows = fitter.apply(batch);
            keys.forEach(key -> requireNoNull(rows, key, "null cannot be the key of an upsert"));
            sequence.forEach(column -> requireNoNull(rows, column, "null cannot sequence an upsert"));
            return rows;
        };
    }

    @Override
    public boolean readsRows() {
        return true;
    }

    @Override
    public Storing start(GroupRows rows, TableState base, Transaction transaction, Resources resources) {
        if (revision == null || rows.batches().isEmpty()) {
            return upsert(rows, base, transaction, resources);
        }
        List<Batch> revised =
                revision.revise(rows.batches(), keys, base, resources.budget().total() / 4);
        return new Revised(
                upsert(new GroupRows(rows.metadata(), revised), base, transaction, resources), revision.guard());
    }

    private Storing upsert(GroupRows rows, TableState base, Transaction transaction, Resources resources) {
        if (rows.batches().isEmpty()) {
            return new AppendSink().start(rows, base, transaction, resources);
        }
        Input input = JavaRows.forMerge(sequence.isEmpty() ? lastOfEachKey(rows.batches()) : rows.batches());
        MergeSpec spec = merge(
                marker == null ? null : DeleteMarker.IS_DELETE,
                keptValues(rows.batches().get(0).schema()));
        ChangeHistory history = ChangeHistory.merge(merge(deleteWhen, List.of()));
        return new Upsert(ChangeOperation.merge(spec, history, input, base, transaction, resources), base.metadata());
    }

    private record Upsert(ChangeOperation merge, TableMetadata ofTable) implements Storing {
        @Override
        public Commit plan(TableState snapshot) {
            return merge.plan(snapshot);
        }

        @Override
        public boolean adaptTo(TableState winner) {
            // A row replaces a whole row, so it must be fitted again to a column that the winner has added.
            return IdentityColumns.sameSchemaApartFromMarks(winner.metadata(), ofTable) && merge.adaptTo(winner);
        }

        @Override
        public void close() {
            merge.close();
        }
    }

    /** Rows that were revised for one version of the table, so that they must be revised again after a conflict. */
    private record Revised(Storing upsert, String guard) implements Storing {
        @Override
        public Commit plan(TableState snapshot) {
            return upsert.plan(snapshot)
                    .setApplication(guard, snapshot.appVersion(guard).orElse(0));
        }

        @Override
        public boolean adaptTo(TableState winner) {
            return false;
        }

        @Override
        public void close() {
            upsert.close();
        }
    }

    /** The columns that an update does not simply copy. */
    private List<Assignment> keptValues(StructType source) {
        List<Assignment> assignments = new ArrayList<>();
        for (StructField column : source.fields()) {
            ColumnPath path = ColumnPath.of(column.getName());
            Expression keeps = revision == null || keys.contains(path)
                    ? null
                    : revision.keepsStored(column, name -> Expressions.column("s", name));
            if (keeps != null) {
                assignments.add(new Assignment(
                        path, Expressions.call("case", keeps, qualified("t", path), qualified("s", path))));
            }
        }
        return assignments;
    }

    private MergeSpec merge(@Nullable Expression deletes, List<Assignment> keptValues) {
        List<Expression> sameKey = keys.stream()
                .map(key -> qualified("t", key).equalTo(qualified("s", key)))
                .toList();
        List<Clause> clauses = List.of(
                new Clause(When.MATCHED, Expressions.TRUE, Action.SET_ALL, keptValues),
                new Clause(When.NOT_MATCHED, Expressions.TRUE, Action.SET_ALL, List.of()));
        return new MergeSpec(
                "t",
                "s",
                List.of(),
                Expressions.and(sameKey),
                clauses,
                sequence,
                deletes,
                mergeSchema,
                /* ignoreExtraColumns= */ false,
                /* castValues= */ false,
                /* missingKeysAreNull= */ true,
                Masking.DONE);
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
