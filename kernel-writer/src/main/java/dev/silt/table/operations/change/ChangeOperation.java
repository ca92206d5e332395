package dev.silt.table.operations.change;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.dml.MergeInput;
import dev.silt.table.dml.MergeSpec;
import dev.silt.table.dml.Replacement;
import dev.silt.table.dml.RowChange;
import dev.silt.table.dml.RowCounts;
import dev.silt.table.dml.RowEditor;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.ChangeWriter;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A merge, update or delete. After a conflict it reuses its work on the files that are still live. */
public final class ChangeOperation implements Operation, AutoCloseable {
    private final Transaction transaction;
    private final Resources resources;
    private final ChangeHistory history;
    private final @Nullable MergeInput source;
    private final Function<TableMetadata, RowChange> binder;
    private final long started;
    /** The table's metadata in the snapshot that the change is adapted to. */
    private TableMetadata ofTable;
    /** {@link #ofTable} with the columns that a merge adds. */
    private TableMetadata wanted;

    private RowEditor editor;
    private Replacement.Plan plan = Replacement.Plan.NOTHING;

    private ChangeOperation(
            Transaction transaction,
            Resources resources,
            TableState base,
            ChangeHistory history,
            @Nullable MergeInput source,
            Function<TableMetadata, RowChange> binder,
            long started) {
        this.transaction = transaction;
        this.resources = resources;
        this.history = history;
        this.source = source;
        this.binder = binder;
        this.started = started;
        ofTable = base.metadata();
        wanted = source == null ? ofTable : source.evolve(ofTable);
        editor = new RowEditor(binder.apply(wanted), wanted, transaction, resources);
    }

    /** Runs an update or a delete. {@code binder} gives its change for a version of the table's metadata. */
    public static ChangeCounts run(
            ChangeHistory history,
            Function<TableMetadata, RowChange> binder,
            Transaction transaction,
            Resources resources) {
        return run(
                history,
                transaction,
                base -> new ChangeOperation(transaction, resources, base, history, null, binder, System.nanoTime()));
    }

    /** Runs a merge. */
    public static ChangeCounts run(MergeSpec spec, Input input, Transaction transaction, Resources resources) {
        ChangeHistory history = ChangeHistory.merge(spec);
        return run(
                history,
                transaction,
                base -> merge(
                        spec, history, spec.masking().source(input, base.metadata()), base, transaction, resources));
    }

    /** Reads a merge's source, and returns the operation for the caller to commit and close. */
    public static ChangeOperation merge(
            MergeSpec spec,
            ChangeHistory history,
            Input input,
            TableState base,
            Transaction transaction,
            Resources resources) {
        long started = System.nanoTime();
        Storage storage = transaction.log().storage();
        MergeInput source = new MergeInput(
                spec, input, base.metadata(), metadata -> validate(metadata, base, storage), transaction, resources);
        try {
            return new ChangeOperation(
                    transaction, resources, base, history, source, metadata -> source.bind(metadata, storage), started);
        } catch (RuntimeException | Error e) {
            source.close();
            throw e;
        }
    }

    @Override
    public Commit plan(TableState snapshot) {
        Commit commit =
                Commit.on(snapshot, history.operation()).metadata(wanted).unlessEmpty();
        plan = editor.plan(snapshot, commit);
        commit.add(plan.written())
                .add(plan.withNewVectors())
                .remove(plan.removed())
                .keepsRowIds(wanted.properties().rowTracking());
        history.describe(
                commit,
                MaskedColumns.any(wanted),
                plan,
                counts(snapshot.version()),
                (System.nanoTime() - started) / 1_000_000);
        if (plan.rows().updated() == 0 && plan.rows().copied() == 0) {
            commit.copiesNoRows();
        } else if (wanted.properties().changeDataFeed()) {
            commit.changeFiles(ChangeWriter.actions(editor.recordChanges()));
        }
        if (source != null) {
            source.recordDeletes(commit, snapshot);
            source.masking().requireNoRawRows(commit, snapshot, wanted);
        }
        return commit;
    }

    @Override
    public boolean adaptTo(TableState winner) {
        if (!editor.ownsIdsIn(winner.metadata())) {
            editor = new RowEditor(binder.apply(wanted), wanted, transaction, resources);
        }
        // If the metadata is unchanged, do not evolve it again: column mapping would give a new column another physical
        // name.
        if (IdentityColumns.sameApartFromMarks(winner.metadata(), ofTable)) {
            return true;
        }
        TableMetadata next = source == null ? winner.metadata() : source.evolve(winner.metadata());
        if (!next.equals(wanted)) {
            if (!SchemaFit.fits(wanted, next)) {
                return false;
            }
            validate(next, winner, transaction.log().storage());
            wanted = next;
            editor = new RowEditor(binder.apply(wanted), wanted, transaction, resources);
        }
        ofTable = winner.metadata();
        return true;
    }

    @Override
    public void close() {
        if (source != null) {
            source.close();
        }
    }

    private static ChangeCounts run(
            ChangeHistory history, Transaction transaction, Function<TableState, ChangeOperation> start) {
        TableState base = transaction.log().latest();
        if (transaction.isRepeat(base)) {
            return ChangeCounts.skipped(base.version());
        }
        if (history.removesRows()) {
            base.checkRowsRemovable();
        } else {
            base.checkWritable();
        }
        try (ChangeOperation operation = start.apply(base)) {
            CommitResult result = transaction.commit(base, operation);
            return result.skipped() ? ChangeCounts.skipped(result.version()) : operation.counts(result.version());
        }
    }

    private ChangeCounts counts(long version) {
        RowCounts rows = plan.rows();
        List<DataFile> dropped = plan.dropped();
        return new ChangeCounts(
                version,
                false,
                source == null ? 0 : source.rows(),
                rows.inserted(),
                rows.updated(),
                rows.deleted(),
                rows.copied(),
                rows.filesRead(),
                plan.written().size(),
                DataFile.totalSize(plan.written()),
                dropped.size(),
                DataFile.totalSize(dropped),
                plan.withNewVectors().size());
    }

    private static void validate(TableMetadata metadata, TableState base, Storage storage) {
        if (!metadata.equals(base.metadata())) {
            new TableDefinition().validate(metadata, base, storage.location());
        }
    }
}
