package dev.silt.table.operations.change;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitErrors;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.dml.MergeInput;
import dev.silt.table.dml.MergeSpec;
import dev.silt.table.dml.Replacement;
import dev.silt.table.dml.RowChange;
import dev.silt.table.dml.RowCounts;
import dev.silt.table.dml.RowEditor;
import dev.silt.table.dml.StagedFiles;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.write.ChangeWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a merge, update or delete: plan against the latest version, and commit until it holds. */
public final class ChangeOperation {
    private static final int MOST_PLANS = 1000;

    private final ChangeRequest options;
    private final ChangeHistory history;
    private final TableLog log;
    private final Resources resources;
    private final StagedFiles staged;
    private final long started = System.nanoTime();
    private TableState base;
    private @Nullable MergeInput mergeInput;

    private ChangeOperation(
            TableLog log, ChangeRequest options, ChangeHistory history, Resources resources, StagedFiles staged) {
        this.options = options;
        this.history = history;
        this.log = log;
        this.resources = resources;
        this.staged = staged;
        this.base = options.source != null ? options.source : log.latest();
        if (options.tableId != null && !options.tableId.equals(base.metadata().id())) {
            throw CommitErrors.ofReplacement(log.storage().location(), base);
        }
    }

    public static ChangeCounts run(
            TableLog log,
            Resources resources,
            ChangeRequest options,
            ChangeHistory history,
            Function<ChangeOperation, ChangeCounts> work) {
        try (StagedFiles staged = new StagedFiles(log);
                resources) {
            ChangeOperation operation = new ChangeOperation(log, options, history, resources, staged);
            if (operation.isRepeat()) {
                return ChangeCounts.skipped(operation.base.version());
            }
            if (history.removesRows()) {
                operation.base.checkRowsRemovable();
            } else {
                operation.base.checkWritable();
            }
            return work.apply(operation);
        } catch (SiltException e) {
            throw StagedFiles.explain(e);
        } catch (CancellationException e) {
            String name = history.operation().toLowerCase(Locale.ROOT);
            throw (CancellationException)
                    new CancellationException("The " + name + " was cancelled. Nothing was committed.").initCause(e);
        }
    }

    public ChangeCounts merge(MergeSpec spec, Input input) {
        try (MergeInput source = new MergeInput(spec, input, base.metadata(), this::validate, staged, resources)) {
            mergeInput = source;
            return change(source::evolve, metadata -> source.bind(metadata, log.storage()), source.rows());
        }
    }

    /**
     * Carries out a change.
     *
     * @param evolution gives the metadata to commit for the table's
     * @param binder gives the change for that metadata
     */
    public ChangeCounts change(
            UnaryOperator<TableMetadata> evolution, Function<TableMetadata, RowChange> binder, long sourceRows) {
        TableMetadata metadata = evolution.apply(base.metadata());
        RowEditor editor = new RowEditor(binder.apply(metadata), metadata, log.storage(), staged, resources);
        for (int plans = 1; ; plans++) {
            try {
                return attempt(editor, metadata, sourceRows);
            } catch (ConflictException conflict) {
                TableState latest = CommitErrors.latest(conflict);
                if (latest == null
                        || options.source != null
                        || conflict.kind() == ConflictException.Kind.TABLE_REPLACED
                        || plans == MOST_PLANS) {
                    throw conflict;
                }
                boolean sameMetadata = latest.metadata().equals(base.metadata());
                boolean otherDeletes = DeletedKeys.changedBetween(base, latest);
                base = latest;
                if (isRepeat()) {
                    return ChangeCounts.skipped(base.version());
                }
                if (conflict.kind() == ConflictException.Kind.APPLICATION && !otherDeletes) {
                    throw conflict;
                }
                // Column mapping would give a new column another stored name each time.
                TableMetadata next = sameMetadata ? metadata : evolution.apply(base.metadata());
                if (!next.equals(metadata)) {
                    if (!SchemaFit.fits(metadata, next)) {
                        throw conflict;
                    }
                    validate(next);
                    metadata = next;
                    editor = new RowEditor(binder.apply(metadata), metadata, log.storage(), staged, resources);
                }
            }
        }
    }

    private ChangeCounts attempt(RowEditor editor, TableMetadata metadata, long sourceRows) {
        Commit commit = Commit.on(base, history.operation()).metadata(metadata);
        Replacement.Plan plan = editor.plan(base, commit);
        if (options.source != null) {
            commit.readAll(options.source);
        }
        List<DataFile> added = new ArrayList<>(plan.written());
        added.addAll(plan.marked());
        ChangeCounts planned = result(base.version(), plan, sourceRows);
        options.transactions.addTo(commit);
        options.amendment.accept(commit);
        if (!commit.movesApplications()
                && (mergeInput == null || !mergeInput.hasNewDeletes())
                && added.isEmpty()
                && plan.removed().isEmpty()
                && metadata.equals(base.metadata())) {
            return planned;
        }
        history.describe(
                commit.add(added).remove(plan.removed()), plan, planned, (System.nanoTime() - started) / 1_000_000);
        commit.keepsRowIds(metadata.properties().rowTracking());
        if (plan.rows().updated() == 0 && plan.rows().copied() == 0) {
            commit.copiesNoRows();
        } else if (metadata.properties().changeDataFeed()) {
            List<DataFile> changes = editor.recordChanges();
            commit.changeFiles(ChangeWriter.actions(changes));
            added.addAll(changes);
        }
        List<String> deletedKeys = mergeInput == null ? List.of() : mergeInput.recordDeletes(commit, base);
        resources.workers().checkCancelled();
        CommitResult result = staged.commit(commit, added, deletedKeys);
        return result.skipped() ? ChangeCounts.skipped(result.version()) : result(result.version(), plan, sourceRows);
    }

    private static ChangeCounts result(long version, Replacement.Plan plan, long sourceRows) {
        RowCounts rows = plan.rows();
        List<DataFile> dropped = plan.dropped();
        return new ChangeCounts(
                version,
                false,
                sourceRows,
                rows.inserted(),
                rows.updated(),
                rows.deleted(),
                rows.copied(),
                rows.filesRead(),
                plan.written().size(),
                DataFile.totalSize(plan.written()),
                dropped.size(),
                DataFile.totalSize(dropped),
                plan.marked().size());
    }

    private void validate(TableMetadata metadata) {
        if (!metadata.equals(base.metadata())) {
            new TableDefinition().validate(metadata, base, log.storage().location());
        }
    }

    private boolean isRepeat() {
        return options.transactions.areReachedIn(base);
    }
}
