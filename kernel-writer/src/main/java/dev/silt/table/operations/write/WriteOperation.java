package dev.silt.table.operations.write;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.IdentityValues;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.dml.Replacement;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.ChangeType;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.VoidColumns;
import dev.silt.table.operations.definition.NewTableFolder;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.ChangeWriter;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An append or overwrite. It decides the metadata and writes its data files once. Each plan then only works out which
 * existing files or rows they replace.
 */
public final class WriteOperation implements Operation {
    private final WriteRequest options;
    private final Transaction transaction;
    private final TableLog log;
    private final String location;
    private final Resources resources;
    private long rows;
    private List<DataFile> files = List.of();
    private Replacement replacement = Replacement.nothing();
    /** The table's metadata in the snapshot that the write is adapted to, or null if there is no table. */
    private @Nullable TableMetadata ofTable;
    /** The metadata that the files were written for, and the one to commit with them. */
    private @Nullable TableMetadata writtenFor;

    private @Nullable TableMetadata wanted;
    private @Nullable IdentityValues ids;

    private Replacement.Plan plan = Replacement.Plan.NOTHING;

    private WriteOperation(WriteRequest options, Transaction transaction, Resources resources) {
        this.options = options;
        this.transaction = transaction;
        this.log = transaction.log();
        this.location = log.storage().location();
        this.resources = resources;
    }

    public static WriteCounts run(WriteRequest options, Input input, Transaction transaction, Resources resources) {
        return new WriteOperation(options, transaction, resources).write(input);
    }

    @Override
    public Commit plan(TableState snapshot) {
        Commit commit = Commit.on(snapshot, options.operation)
                .metadata(Objects.requireNonNull(wanted))
                .unlessEmpty();
        plan = replacement.plan(snapshot, commit);
        if (options.mode != WriteRequest.Mode.OVERWRITE) {
            options.masking.requireNoRawRows(commit, snapshot, Objects.requireNonNull(wanted));
        }
        return fill(commit, snapshot)
                .keepsRowIds(snapshot.metadata().properties().rowTracking());
    }

    @Override
    public boolean adaptTo(TableState winner) {
        if (options.onlyCreates) {
            return false;
        }
        // If the metadata is unchanged, do not evolve it again: column mapping would give a new column another physical
        // name.
        if (ofTable != null && IdentityColumns.sameApartFromMarks(winner.metadata(), ofTable)) {
            return ensureUniqueIds(winner);
        }
        TableMetadata written = Objects.requireNonNull(writtenFor);
        TableMetadata next = options.overwriteSchema
                ? options.definition.replace(winner.metadata(), written.schema())
                : merged(winner.metadata(), written.schema());
        next = options.masking.declare(winner.metadata(), next);
        if (!SchemaFit.fits(written, next)) {
            return false;
        }
        validate(next, winner);
        ofTable = winner.metadata();
        wanted = next;
        return ensureUniqueIds(winner);
    }

    /**
     * Rewrites the files with new identity values if a concurrent commit may have used the same ones, as when both
     * created the table. Returns false if it cannot, because the input supplied ids of its own.
     */
    private boolean ensureUniqueIds(TableState winner) {
        IdentityValues earlier = Objects.requireNonNull(ids);
        if (earlier.areOwnIn(winner.metadata())) {
            return true;
        } else if (earlier.anyGiven()) {
            return false;
        }
        TableMetadata written = Objects.requireNonNull(writtenFor);
        List<ColumnPath> kept = IdentityColumns.otherColumns(written, IdentityColumns.of(written));
        try (BatchSource again =
                new TableScan(written, log.storage(), kept, Expressions.TRUE).batches(files, resources)) {
            writeFiles(again, written, winner);
        }
        return true;
    }

    private WriteCounts write(Input input) {
        TableState base = options.mayCreate ? log.findLatest() : log.latest();
        if (base != null && options.onlyCreates) {
            throw new InvalidCallException(location + " is a table already.");
        }
        if (transaction.isRepeat(base)) {
            return WriteCounts.unchanged(Objects.requireNonNull(base).version(), true);
        }
        if (base == null) {
            NewTableFolder.requireUnused(log.storage());
        } else if (options.mode == WriteRequest.Mode.APPEND) {
            base.checkWritable();
        } else {
            base.checkRowsRemovable();
        }
        TableMetadata declared = declaredMetadata(base);
        TableMetadata metadata = input.read(
                declared == null ? null : VoidColumns.typed(declared.schema()),
                resources,
                source -> write(source, declared, base));
        ofTable = base == null ? null : base.metadata();
        writtenFor = metadata;
        wanted = metadata;
        replacement = switch (options.mode) {
            case APPEND -> Replacement.nothing();
            case OVERWRITE -> Replacement.everything();
            case OVERWRITE_PARTITIONS -> Replacement.partitionsOf(files, metadata);
            case REPLACE_WHERE -> Replacement.where(options.replaced, transaction, resources);
        };
        CommitResult result = base == null
                ? transaction.create(fill(Commit.create(metadata, options.operation), null), this)
                : transaction.commit(base, this);
        return result.committed()
                ? counts(result.version())
                : WriteCounts.unchanged(result.version(), result.skipped());
    }

    /**
     * Writes the input's rows. It is called again if a late row changes the input's inferred types, by which time the
     * writer has deleted the first call's files.
     */
    private TableMetadata write(BatchSource source, @Nullable TableMetadata declared, @Nullable TableState base) {
        TableMetadata metadata = declared == null
                ? define(base, SchemaEvolution.fromInput(source.schema()))
                : merged(declared, source.schema());
        metadata = options.masking.declare(base == null ? null : base.metadata(), metadata);
        source = options.masking.rows(metadata).apply(source);
        validate(metadata, base);
        return writeFiles(source, metadata, base);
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
            SchemaEvolution.requireColumns(metadata.schema(), schema);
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
        return options.definition.amend(
                metadata, options.mergeSchema ? SchemaEvolution.merge(metadata, columns) : metadata);
    }

    private void validate(TableMetadata metadata, @Nullable TableState base) {
        if (base == null || !metadata.equals(base.metadata()) || options.definition.setsClustering()) {
            options.definition.validate(metadata, base, location);
        }
    }

    /** Returns the metadata that the files are written for. */
    private TableMetadata writeFiles(BatchSource input, TableMetadata metadata, @Nullable TableState base) {
        WriteSpec spec = WriteSpec.of(metadata);
        spec = options.targetFileSize > 0 ? spec.withTargetFileSize(options.targetFileSize) : spec;
        BatchSource source = new FittedSource(input, metadata);
        ids = new IdentityValues(log, transaction.control(), metadata, base == null ? null : base.metadata());
        rows = 0;
        Evaluator condition = options.mode == WriteRequest.Mode.REPLACE_WHERE
                ? Evaluator.bindCondition(options.replaced, source.schema())
                : null;

        String described = condition == null ? "" : "the replace-where condition " + options.replaced;
        try (TableWriter writer = new TableWriter(spec, log.storage(), resources)) {
            for (Batch fitted = source.next(); fitted != null; fitted = source.next()) {
                Batch batch = ids.number(fitted);
                if (condition != null) {
                    Constraints.require(condition, batch, described);
                }
                writer.write(batch);
                rows += batch.size();
                transaction.control().reportRows("write rows", rows, source.progress());
            }
            files = transaction.staged().add(writer.finish());
        }
        return spec.metadata();
    }

    /** Adds the write's own files and the last plan's to a commit. {@code base} is null for a new table. */
    private Commit fill(Commit commit, @Nullable TableState base) {
        TableMetadata metadata = Objects.requireNonNull(wanted);
        WriteCounts counts = counts(-1);
        Objects.requireNonNull(ids).addTo(commit);
        options.definition
                .cluster(commit, metadata, base)
                .add(files)
                .add(plan.written())
                .add(plan.withNewVectors())
                .remove(plan.removed())
                .parameter("mode", options.mode == WriteRequest.Mode.APPEND ? "Append" : "Overwrite")
                .parameter("partitionBy", Json.write(metadata.partitionColumns()))
                .metric("numFiles", counts.filesAdded())
                .metric("numOutputRows", rows + counts.rowsCopied())
                .metric("numOutputBytes", counts.bytesAdded());
        if (options.mode != WriteRequest.Mode.APPEND) {
            commit.metric("numRemovedFiles", counts.filesRemoved()).metric("numRemovedBytes", counts.bytesRemoved());
        }
        if (options.mode == WriteRequest.Mode.REPLACE_WHERE) {
            commit.parameter(
                            "predicate",
                            Sql.textWithoutParameters(
                                    MaskedColumns.any(metadata)
                                            ? Rewrite.literalsAsParameters(options.replaced)
                                            : options.replaced))
                    .metric("numCopiedRows", counts.rowsCopied());
        }
        if (counts.rowsCopied() == 0 && plan.withNewVectors().isEmpty()) {
            commit.copiesNoRows();
        } else if (metadata.properties().changeDataFeed()) {
            commit.changeFiles(
                    ChangeWriter.actions(transaction.staged().add(writeChanges(metadata, plan.removed(), files))));
        }
        return commit;
    }

    private WriteCounts counts(long version) {
        List<DataFile> dropped = plan.dropped();
        return new WriteCounts(
                version,
                false,
                rows,
                plan.rows().copied(),
                files.size() + plan.written().size(),
                DataFile.totalSize(files) + DataFile.totalSize(plan.written()),
                dropped.size(),
                DataFile.totalSize(dropped));
    }

    /**
     * Writes the change data files. Readers ignore the other actions of a commit that has any, so these must hold the
     * inserted rows too.
     */
    private List<DataFile> writeChanges(TableMetadata metadata, List<DataFile> removed, List<DataFile> inserted) {
        try (ChangeWriter changes = new ChangeWriter(metadata, log.storage(), resources)) {
            changes.copy(removed, options.replaced, ChangeType.DELETE);
            changes.copy(inserted, Expressions.TRUE, ChangeType.INSERT);
            return changes.finish();
        }
    }
}
