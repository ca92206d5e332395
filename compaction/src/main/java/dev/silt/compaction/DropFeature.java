package dev.silt.compaction;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.TransactionOptions;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.RemovedFile;
import java.util.Set;
import java.util.TreeSet;

/**
 * Removes deletion vectors from a table's protocol, so that readers that do not support them can read the table again.
 * It turns them off, rewrites the files that have one, and lowers the protocol, each in a commit of its own.
 *
 * <p>The history stays readable to engines that have the feature. The table gains the writer feature
 * {@code checkpointProtection}, as it does in Spark.
 */
public final class DropFeature extends OperationBuilder<DropFeature> {
    private static final String DELETION_VECTORS = "deletionVectors";
    private static final String PROPERTY = "delta.enableDeletionVectors";

    private final DeltaTable table;

    private DropFeature(DeltaTable table) {
        this.table = table;
    }

    /**
     * Starts to drop a table feature.
     *
     * @throws UnsupportedFeatureException for any feature but {@code deletionVectors}
     */
    public static DropFeature of(DeltaTable table, String feature) {
        if (!feature.equalsIgnoreCase(DELETION_VECTORS)) {
            throw new UnsupportedFeatureException("Silt cannot drop the table feature " + feature + ", only "
                    + DELETION_VECTORS + ". Use Spark for this.");
        }
        return new DropFeature(table);
    }

    /**
     * Drops the feature, and returns a version of the table that no longer has it. After a failure, run it again to do
     * the remaining steps.
     *
     * @throws InvalidCallException if another writer turns deletion vectors on again meanwhile
     * @throws ConflictException if the table is dropped or replaced meanwhile
     */
    public long run() {
        Control control = Internals.start(this, "removal of the feature", table);
        TableLog log = Internals.log(table);
        if (!hasFeature(log.latest())) {
            // An earlier run may have stopped just before its last checkpoint.
            return log.checkpoint();
        }
        table.alter().unsetProperties(PROPERTY).cancelWhen(control::isStopped).run();
        if (log.latest().hasFile(DropFeature::hasVector)) {
            Compaction.of(table)
                    .purge()
                    .cancelWhen(control::isStopped)
                    .onProgress(done -> control.reportBytes(done.step(), done.bytesDone(), done.bytesPlanned()))
                    .run();
        }
        try (Transaction transaction = new Transaction(log, control, new TransactionOptions())) {
            long version = transaction.commit(log.latest(), this::plan).version();
            // Readers start from this checkpoint, so they never replay the commits that have deletion vectors.
            log.checkpoint();
            return version;
        }
    }

    private Commit plan(TableState state) {
        Commit commit = Commit.on(state, "DROP FEATURE");
        if (!hasFeature(state)) {
            return commit.unlessEmpty();
        }

        if (state.metadata().properties().deletionVectors() || state.hasFile(DropFeature::hasVector)) {
            throw new InvalidCallException("Another writer has used deletion vectors in " + table.location()
                    + " meanwhile. Stop it from setting " + PROPERTY
                    + " or restoring the table, and drop the feature again.");
        }
        return commit.dropFeature(DELETION_VECTORS)
                .dataChange(false)
                .readAllFiles()
                .conflictIfAdded(added -> added.stream().anyMatch(DropFeature::hasVector))
                .tombstones(vectorFiles(state))
                .parameter("featureName", DELETION_VECTORS)
                .parameter("truncateHistory", "false");
    }

    /**
     * Returns the deletion vector files that tombstones refer to. Each gets a tombstone of its own, since an engine
     * without the feature would otherwise vacuum it while time travel still needs it.
     */
    private static Set<String> vectorFiles(TableState state) {
        Set<String> paths = new TreeSet<>();
        state.replay(paths::clear, action -> {
            DeletionVector vector = action instanceof RemovedFile removed ? removed.deletionVector() : null;
            if (vector != null && vector.storageType().equals("u")) {
                paths.add(DeletedRows.storagePath(vector));
            }
        });
        return paths;
    }

    private static boolean hasFeature(TableState state) {
        return state.protocol().writerFeatures().contains(DELETION_VECTORS);
    }

    private static boolean hasVector(DataFile file) {
        return file.deletionVector() != null;
    }
}
