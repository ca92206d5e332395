package dev.silt.table.operations.write;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitErrors;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.dml.Replacement;
import dev.silt.table.dml.StagedFiles;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.ChangeType;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.NewTableFolder;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.Evolution;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.ChangeWriter;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs a write: settle the metadata, write the files, and commit them until it holds. */
public final class WriteOperation {
    private static final int MOST_PLANS = 100;

    private final WriteRequest options;
    private final TableLog log;
    private final String location;
    private final Resources resources;
    private final StagedFiles staged;
    private long rows;

    private WriteOperation(TableLog log, WriteRequest options, Resources resources, StagedFiles staged) {
        this.options = options;
        this.log = log;
        this.location = log.storage().location();
        this.resources = resources;
        this.staged = staged;
    }

    public static WriteCounts run(TableLog log, WriteRequest options, Input input, Resources resources) {
        try (StagedFiles staged = new StagedFiles(log);
                resources) {
            return new WriteOperation(log, options, resources, staged).write(input);
        } catch (SiltException e) {
            throw StagedFiles.explain(e);
        } catch (CancellationException e) {
            throw (CancellationException)
                    new CancellationException("The write was cancelled. Nothing was committed.").initCause(e);
        }
    }

    private WriteCounts write(Input input) {
        TableState base = options.source != null ? options.source : options.mayCreate ? log.findLatest() : log.latest();
        if (base == null) {
            NewTableFolder.requireUnused(log.storage());
        } else if (options.onlyCreates) {
            throw new InvalidCallException(location + " is a table already.");
        } else if (options.transactions.areReachedIn(base)) {
            return WriteCounts.unchanged(base.version(), true);
        } else if (options.mode == WriteRequest.Mode.APPEND) {
            base.checkWritable();
        } else {
            base.checkRowsRemovable();
        }
        TableMetadata declared = declaredMetadata(base);
        Written written = input.read(
                declared == null ? null : declared.schema(), resources, source -> write(source, declared, base));
        return commit(base, written.spec(), written.files());
    }

    private record Written(WriteSpec spec, List<DataFile> files) {}

    /** Runs again if a late row changes the input's types. The writer has deleted the first run's files by then. */
    private Written write(BatchSource source, @Nullable TableMetadata declared, @Nullable TableState base) {
        rows = 0;
        TableMetadata metadata = declared == null
                ? define(base, Evolution.fromInput(source.schema()))
                : merged(declared, source.schema());
        validate(metadata, base);
        WriteSpec spec = WriteSpec.of(metadata);
        spec = options.targetFileSize > 0 ? spec.withTargetFileSize(options.targetFileSize) : spec;
        return new Written(spec, writeFiles(new FittedSource(source, metadata), spec));
    }

    /** The metadata as far as it is known without the input, or null if the input defines the schema. */
    private @Nullable TableMetadata declaredMetadata(@Nullable TableState base) {
        StructType schema = options.schema;
        if (base == null || options.overwriteSchema) {
            return schema == null ? null : define(base, schema);
        }
        options.definition.requirePartitioning(base.metadata(), location);
        TableMetadata metadata = schema == null ? base.metadata() : merged(base.metadata(), schema);
        if (schema != null) {
            Evolution.requireColumns(metadata.schema(), schema);
        }
        return metadata;
    }

    private TableMetadata define(@Nullable TableState base, StructType schema) {
        return base == null
                ? options.definition.create(schema, log.clock().millis())
                : options.definition.replace(base.metadata(), schema);
    }

    /** The metadata with the new columns, order and properties that were asked for. */
    private TableMetadata merged(TableMetadata metadata, StructType columns) {
        return options.definition.amend(metadata, options.mergeSchema ? Evolution.merge(metadata, columns) : metadata);
    }

    private void validate(TableMetadata metadata, @Nullable TableState base) {
        if (base == null || !metadata.equals(base.metadata()) || options.definition.setsClustering()) {
            options.definition.validate(metadata, base, location);
        }
    }

    private List<DataFile> writeFiles(BatchSource source, WriteSpec spec) {
        Evaluator condition = options.mode == WriteRequest.Mode.REPLACE_WHERE
                ? Evaluator.bindCondition(options.replaced, source.schema())
                : null;

        String described = condition == null ? "" : "the replace-where condition " + options.replaced;
        try (TableWriter writer = new TableWriter(spec, log.storage(), resources)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                if (condition != null) {
                    Constraints.require(condition, batch, described);
                }
                writer.write(batch);
                rows += batch.size();
                options.listener.accept(rows, source.progress());
            }
            return staged.add(writer.finish());
        }
    }

    private WriteCounts commit(@Nullable TableState planned, WriteSpec spec, List<DataFile> files) {
        Replacement replacement = switch (options.mode) {
            case APPEND -> Replacement.nothing();
            case OVERWRITE -> Replacement.everything();
            case OVERWRITE_PARTITIONS -> Replacement.partitionsOf(files, spec.metadata());
            case REPLACE_WHERE -> Replacement.where(options.replaced, log.storage(), staged, resources);
        };
        TableState base = planned;
        TableMetadata metadata = spec.metadata();
        for (int plans = 1; ; plans++) {
            try {
                return attempt(base, metadata, files, replacement);
            } catch (ConflictException conflict) {
                TableMetadata before = base == null ? null : base.metadata();
                base = CommitErrors.latest(conflict);
                if (base == null
                        || options.onlyCreates
                        || options.source != null
                        || conflict.kind() == ConflictException.Kind.TABLE_REPLACED
                        || plans == MOST_PLANS) {
                    throw conflict;
                }
                if (options.transactions.areReachedIn(base)) {
                    return WriteCounts.unchanged(base.version(), true);
                }
                // Column mapping would give a new column another stored name each time.
                if (base.metadata().equals(before)) {
                    continue;
                }
                metadata = options.overwriteSchema
                        ? options.definition.replace(
                                base.metadata(), spec.metadata().schema())
                        : merged(base.metadata(), spec.metadata().schema());
                if (!SchemaFit.fits(spec.metadata(), metadata)) {
                    throw conflict;
                }
                validate(metadata, base);
            }
        }
    }

    private WriteCounts attempt(
            @Nullable TableState base, TableMetadata metadata, List<DataFile> files, Replacement replacement) {
        Commit commit = (base == null
                ? Commit.create(metadata, options.operation)
                : Commit.on(base, options.operation).metadata(metadata));
        options.definition.cluster(commit, metadata, base);
        Replacement.Plan plan = base == null ? Replacement.Plan.NOTHING : replacement.plan(base, commit);
        if (options.source != null) {
            commit.readAll(options.source);
        }
        List<DataFile> added = new ArrayList<>(files);
        added.addAll(plan.written());
        options.transactions.addTo(commit);
        if (base != null
                && !commit.movesApplications()
                && added.isEmpty()
                && plan.removed().isEmpty()
                && metadata.equals(base.metadata())
                && !options.definition.setsClustering()) {
            return WriteCounts.unchanged(base.version(), false);
        }
        long bytesAdded = DataFile.totalSize(added);
        long bytesRemoved = DataFile.totalSize(plan.dropped());
        commit.add(added)
                .add(plan.marked())
                .remove(plan.removed())
                .parameter("mode", options.mode == WriteRequest.Mode.APPEND ? "Append" : "Overwrite")
                .parameter("partitionBy", Json.write(metadata.partitionColumns()))
                .metric("numFiles", added.size())
                .metric("numOutputRows", rows + plan.rows().copied())
                .metric("numOutputBytes", bytesAdded);
        if (options.mode != WriteRequest.Mode.APPEND) {
            commit.metric("numRemovedFiles", plan.dropped().size()).metric("numRemovedBytes", bytesRemoved);
        }
        if (options.mode == WriteRequest.Mode.REPLACE_WHERE) {
            commit.parameter("predicate", Sql.textWithoutParameters(options.replaced))
                    .metric("numCopiedRows", plan.rows().copied());
        }
        resources.workers().checkCancelled();
        List<DataFile> written = new ArrayList<>(added);
        written.addAll(plan.marked());
        if (plan.rows().copied() == 0 && plan.marked().isEmpty()) {
            commit.copiesNoRows();
        } else if (metadata.properties().changeDataFeed()) {
            List<DataFile> changes = staged.add(writeChanges(metadata, plan.removed(), files));
            commit.changeFiles(ChangeWriter.actions(changes));
            written.addAll(changes);
        }
        CommitResult result = staged.commit(
                commit.keepsRowIds(base != null && base.metadata().properties().rowTracking()), written);
        return result.skipped()
                ? WriteCounts.unchanged(result.version(), true)
                : new WriteCounts(
                        result.version(),
                        false,
                        rows,
                        plan.rows().copied(),
                        added.size(),
                        bytesAdded,
                        plan.dropped().size(),
                        bytesRemoved);
    }

    /** Readers take a commit with change files from those alone, so they hold the new rows too. */
    private List<DataFile> writeChanges(TableMetadata metadata, List<DataFile> removed, List<DataFile> inserted) {
        try (ChangeWriter changes = new ChangeWriter(metadata, log.storage(), resources)) {
            changes.copy(removed, options.replaced, ChangeType.DELETE);
            changes.copy(inserted, Expressions.TRUE, ChangeType.INSERT);
            return changes.finish();
        }
    }
}
