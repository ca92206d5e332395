package dev.silt.table.log;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructBuilder;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.log.CheckpointPartitions.Partition;
import dev.silt.table.metrics.CheckpointReport;
import dev.silt.table.metrics.Reports;
import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Streams the reconciled actions of a version into a single-file checkpoint, classic or v2 as the table's properties
 * say.
 *
 * <p>The actions are written newest first, unless the table has partitions and very many files. Then the tombstones come
 * first, the adds follow {@linkplain AddsByPartition by partition}, and the other actions are last, each kind in row
 * groups of its own.
 */
final class CheckpointWriter {
    private static final int BATCH_ROWS = 4096;

    /** With fewer live files, a reader would skip too little to repay sorting them. */
    private static final long LEAST_GROUPED_FILES = 2L * CheckpointIndex.SECTION_ROWS;

    private final TableState state;
    private final Replay actions;
    private final long oldestTombstone;
    private final boolean isV2;
    private final CheckpointStatistics statistics;
    private final StructType schema;
    private final CheckpointIndex index = new CheckpointIndex();
    private StructBuilder batch;
    private int sectionRows;
    private long rows;
    private long files;
    private long bytes;

    private CheckpointWriter(TableState state, Replay actions, CheckpointStatistics statistics, long now) {
        this.state = state;
        this.actions = actions;
        this.isV2 = state.protocol().writerFeatures().contains("v2Checkpoint")
                && "v2".equalsIgnoreCase(state.metadata().configuration().get("delta.checkpointPolicy"));
        this.statistics = statistics;
        this.schema = statistics.addedTo(isV2 ? ActionSchema.V2_CHECKPOINT : ActionSchema.CHECKPOINT);
        this.batch = new StructBuilder(schema, 64);
        this.oldestTombstone =
                now - state.metadata().properties().deletedFileRetention().toMillis();
    }

    /**
     * Writes a checkpoint of a version unless it has one, and points {@code _last_checkpoint} at it.
     *
     * @param checksExisting whether a checkpoint that the version has is read through, and replaced if it is unreadable
     */
    static boolean write(TableLog log, TableState state, boolean checksExisting) {
        Features.checkCheckpointable(state.protocol(), log.storage().location());
        return log.withKernel(kernel -> {
            KernelLog.Segment segment = state.segment(kernel);
            if (!segment.endsInCheckpoint()) {
                long started = System.nanoTime();
                pointAt(log, replace(log, state, kernel, segment));
                if (log.listeners().any()) {
                    CheckpointReport report =
                            new Reports.OfCheckpoint(log.storage().location(), state.version(), Reports.since(started));
                    log.listeners().tell(listener -> listener.onCheckpoint(report));
                }
            } else if (checksExisting) {
                state.checkTotals(
                        Objects.requireNonNull(kernel.summarize(segment).totals()));
            }
            return !segment.endsInCheckpoint();
        });
    }

    /**
     * Writes a version's checkpoint from a log segment, replacing any that exists. Returns the content for {@code
     * _last_checkpoint}.
     */
    static LastCheckpoint replace(TableLog log, TableState state, KernelLog kernel, KernelLog.Segment segment) {
        CheckpointStatistics statistics = new CheckpointStatistics(state, () -> kernel.replay(segment));
        try (Replay actions = kernel.replay(segment)) {
            return new CheckpointWriter(state, actions, statistics, log.clock().millis()).writeTo(log);
        } catch (IOException e) {
            throw StorageException.of("write " + log.storage().location(LogFolder.checkpoint(state.version())), e);
        }
    }

    static void pointAt(TableLog log, LastCheckpoint hint) {
        try {
            hint.write(log.storage());
            log.noteCheckpoint(hint.version());
        } catch (IOException e) {
            throw StorageException.of("write " + log.storage().location(LogFolder.LAST_CHECKPOINT), e);
        }
    }

    /** Whether a batch of actions has enough rows or bytes to be passed on. */
    static boolean isFull(StructBuilder batch) {
        return batch.size() == BATCH_ROWS || (batch.size() % 64 == 0 && batch.bytes() >= Batch.TARGET_BYTES);
    }

    private void writeRows(ParquetWriter writer, Resources resources) {
        if (!state.metadata().partitionColumns().isEmpty() && state.fileCount() >= LEAST_GROUPED_FILES) {
            writeGrouped(writer, resources);
        } else {
            for (Action action; (action = nextKept()) != null; ) {
                append(action, writer);
            }
        }
        if (isV2) {
            batch.appendObject(Map.of("checkpointMetadata", Map.of("version", state.version())));
            index.add(null);
            rows++;
        }
        endBatch(writer);
        // Check the totals before the file is finished. A checkpoint of a damaged log would keep the damage even after
        // the commit is restored from a backup.
        state.checkTotals(new Summary.Totals(files, bytes));
    }

    private void writeGrouped(ParquetWriter writer, Resources resources) {
        List<Action> others = new ArrayList<>();
        try (AddsByPartition adds = new AddsByPartition(schema.get("add").getDataType(), resources)) {
            for (Action action; (action = nextKept()) != null; ) {
                if (action instanceof DataFile file) {
                    adds.add(statistics.row(file), file.partitionValues());
                } else if (action instanceof RemovedFile) {
                    append(action, writer);
                } else {
                    others.add(action);
                }
            }
            endSection(writer);
            CheckpointPartitions partitions = new CheckpointPartitions();
            adds.drain(sorted -> writeAdds(sorted, partitions, writer));
        }
        endSection(writer);
        others.forEach(action -> append(action, writer));
    }

    private void writeAdds(Slice sorted, CheckpointPartitions partitions, ParquetWriter writer) {
        StructVector column = (StructVector) sorted.vector();
        List<Vector> columns = new ArrayList<>();
        for (StructField field : schema.fields()) {
            columns.add(
                    field.getName().equals("add") ? column : Vector.repeat(field.getDataType(), null, column.size()));
        }
        StructVector whole = new StructVector(schema, column.size(), columns, null);
        CheckpointAdds adds = new CheckpointAdds(column);
        @Nullable Partition[] rowPartitions = partitions.of(adds);
        for (int from = sorted.from(), to; from < sorted.to(); from = to) {
            to = Math.min(sorted.to(), from + CheckpointIndex.SECTION_ROWS - sectionRows);
            for (int row = from; row < to; row++) {
                index.addFile(Objects.requireNonNull(rowPartitions[row]).values(), adds.size(row));
            }
            writer.write(new Slice(whole, from, to));
            countRows(to - from, writer);
        }
    }

    private void append(Action action, ParquetWriter writer) {
        batch.appendObject(statistics.row(action));
        index.add(action);
        if (isFull(batch)) {
            endBatch(writer);
        }
        countRows(1, writer);
    }

    private void countRows(int count, ParquetWriter writer) {
        rows += count;
        sectionRows += count;
        if (sectionRows == CheckpointIndex.SECTION_ROWS) {
            endSection(writer);
        }
    }

    private void endBatch(ParquetWriter writer) {
        if (batch.size() > 0) {
            writer.write(Slice.of(batch.build()));
            batch = new StructBuilder(schema, 64);
        }
    }

    private void endSection(ParquetWriter writer) {
        if (sectionRows > 0) {
            endBatch(writer);
            writer.flush();
            index.endSection();
            sectionRows = 0;
        }
    }

    private @Nullable Action nextKept() {
        for (Action action; (action = actions.next()) != null; ) {
            Action kept = kept(action);
            if (kept instanceof DataFile file) {
                files++;
                bytes += file.size();
            }
            if (kept != null) {
                return kept;
            }
        }
        return null;
    }

    private LastCheckpoint writeTo(TableLog log) throws IOException {
        Storage storage = log.storage();
        // Use only plain encodings, since some engines read checkpoints with a simpler Parquet reader than they use for
        // data.
        ParquetOptions options = state.metadata()
                .properties()
                .parquetOptions()
                .withPlainEncodings(true)
                .withRows(2 * CheckpointIndex.SECTION_ROWS, 1 << 13)
                .withKeyValues(Map.of(CheckpointStamp.KEY, CheckpointStamp.of(state)));
        try (Resources resources = log.resources().get();
                OutputFile file = storage.createAtomically(LogFolder.checkpoint(state.version()));
                ParquetWriter writer = new ParquetWriter(
                        new WriteSchema(schema),
                        options,
                        ParquetWriter.UNLIMITED,
                        resources.budget().total() / 2,
                        resources.workers(),
                        () -> file)) {
            writeRows(writer, resources);
            String sections = index.finish();
            if (sections != null) {
                writer.addKeyValue(CheckpointIndex.KEY, sections);
            }
            long size = writer.finish().get(0).bytes();
            return new LastCheckpoint(state.version(), rows, files, size);
        }
    }

    /** The action as a checkpoint holds it, or null if it has expired. */
    private @Nullable Action kept(Action action) {
        if (action instanceof DataFile file) {
            return file.withDataChange(false);
        } else if (action instanceof RemovedFile file) {
            // Tombstones stay for the retention period, because other engines' vacuum deletes a file that has none.
            return Objects.requireNonNullElse(file.deletionTimestamp(), 0L) > oldestTombstone
                    ? file.withoutDataChange()
                    : null;
        } else if (action instanceof AppTransaction transaction) {
            return state.hasExpired(transaction) ? null : action;
        }
        return action instanceof DomainMetadata domain && domain.removed() ? null : action;
    }
}
