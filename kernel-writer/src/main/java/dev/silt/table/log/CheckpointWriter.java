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
import dev.silt.table.metrics.CheckpointReport;
import dev.silt.table.metrics.Reports;
import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Streams the reconciled actions of a version into a single-file checkpoint, classic or v2 as the table's properties
 * say.
 */
final class CheckpointWriter {
    private static final int BATCH_ROWS = 4096;

    private final TableState state;
    private final Replay actions;
    private final long oldestTombstone;
    private final boolean isV2;
    private final CheckpointStatistics statistics;
    private final StructType schema;
    private final CheckpointIndex index = new CheckpointIndex();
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

    private @Nullable Batch next() {
        StructBuilder batch = new StructBuilder(schema, 64);
        if (isV2 && rows == 0) {
            batch.appendObject(Map.of("checkpointMetadata", Map.of("version", state.version())));
            index.add(null);
            rows++;
        }
        for (Action action; (action = actions.next()) != null; ) {
            Action kept = kept(action);
            if (kept != null) {
                batch.appendObject(statistics.row(kept));
                index.add(kept);
                if (kept instanceof DataFile file) {
                    files++;
                    bytes += file.size();
                }
                if (++rows % BATCH_ROWS == 0 || (rows % 64 == 0 && batch.bytes() >= Batch.TARGET_BYTES)) {
                    break;
                }
            }
        }
        if (batch.size() > 0) {
            return new Batch(batch.build(), null);
        }
        // Check the totals before the file is finished. A checkpoint of a damaged log would keep the damage even after
        // the commit is restored from a backup.
        state.checkTotals(new Summary.Totals(files, bytes));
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
            for (Batch batch = next(); batch != null; batch = next()) {
                writer.write(Slice.of(batch.asStruct()));
                if (rows % CheckpointIndex.SECTION_ROWS == 0) {
                    writer.flush();
                    index.endSection();
                }
            }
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
