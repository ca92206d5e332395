package dev.silt.compaction.restore;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.MissingFiles;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.Transaction;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.log.CheckpointProtection;
import dev.silt.table.log.FileKeySet;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.write.Clustering;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One restore: the difference between two versions' files, committed on whichever version is the latest. */
final class RestoreOperation implements Operation {
    private static final String FIRST_IN_COMMIT_TIMESTAMP = "delta.inCommitTimestampEnablement";

    private final Transaction transaction;
    private final TableLog log;
    private final TableState target;
    private final boolean force;
    private final String parameter;
    private final String value;
    private final Set<String> pathsFound = new HashSet<>();

    private List<DataFile> restored = List.of();
    private List<DataFile> removed = List.of();

    /**
     * {@code parameter} and {@code value} go into the commit's operation parameters: the version or timestamp asked
     * for.
     */
    RestoreOperation(Transaction transaction, TableState target, boolean force, String parameter, String value) {
        this.transaction = transaction;
        this.log = transaction.log();
        this.target = target;
        this.force = force;
        this.parameter = parameter;
        this.value = value;
    }

    RestoreResult run() {
        CommitResult result = transaction.commit(log.latest(), this);
        List<DataFile> back = result.committed() ? restored : List.of();
        List<DataFile> gone = result.committed() ? removed : List.of();
        TableState after = result.skipped() ? result.state() : target;
        return new RestoreResult(new RestoreResult.Counts(
                result.version(),
                target.version(),
                back.size(),
                DataFile.totalSize(back),
                gone.size(),
                DataFile.totalSize(gone),
                after.fileCount(),
                after.sizeInBytes(),
                result.skipped()));
    }

    @Override
    public Commit plan(TableState latest) {
        FileKeySet wanted = target.fileKeys();
        if (!latest.metadata().id().equals(target.metadata().id())) {
            throw refusal("it belongs to a table that has been replaced since.");
        }
        if (latest.version() == target.version()) {
            // There is nothing to restore, but the commit may still store an application version. If it then loses a
            // race, it must conflict, so that it is planned again and undoes the winner's commit.
            return Commit.on(latest, "RESTORE")
                    .readAllFiles()
                    .conflictIfAdded(added -> true)
                    .parameter(parameter, value)
                    .unlessEmpty();
        }
        latest.checkWritable();
        MaskedColumns.requireKept(latest.metadata(), target.metadata(), "restore");
        FileKeySet live = latest.fileKeys();
        restored = target.filesWhere(null, file -> !live.contains(file.key()));
        removed = latest.filesWhere(null, file -> !wanted.contains(file.key()));
        checkPresent();
        long replacedAt = replacedAt();
        checkRetained(latest, replacedAt);
        Commit commit = Commit.on(latest, "RESTORE")
                .metadata(keepingColumnIds(metadataOn(latest.metadata()), latest.metadata()))
                .copiesNoRows()
                .add(restored)
                .stagedSince(replacedAt)
                .remove(removed)
                .readAllFiles()
                .conflictIfAdded(added -> true)
                .parameter(parameter, value)
                .metric("tableSizeAfterRestore", target.sizeInBytes())
                .metric("numOfFilesAfterRestore", target.fileCount())
                .metric("numRemovedFiles", removed.size())
                .metric("numRestoredFiles", restored.size())
                .metric("removedFilesSize", DataFile.totalSize(removed))
                .metric("restoredFilesSize", DataFile.totalSize(restored));
        restoreClustering(commit, latest);
        DeletedKeys.restore(commit, latest, target);
        return commit;
    }

    private void checkPresent() {
        List<String> paths = MissingFiles.pathsOf(restored);
        paths.removeIf(pathsFound::contains);
        List<String> missing = MissingFiles.among(paths, log.storage());
        if (!missing.isEmpty()) {
            throw refusal(MissingFiles.describe(missing) + ", probably deleted by a vacuum.");
        }
        pathsFound.addAll(paths);
        long bytes = DataFile.totalSize(restored);
        transaction.control().reportBytes("check files", bytes, bytes);
    }

    private void checkRetained(TableState latest, long replacedAt) {
        Duration retention = latest.metadata().properties().deletedFileRetention();
        if (!force && replacedAt <= log.clock().millis() - retention.toMillis()) {
            throw refusal("it was replaced at " + Instant.ofEpochMilli(replacedAt) + ", longer ago than"
                    + " delta.deletedFileRetentionDuration, so a vacuum may delete its files at any moment. If none is"
                    + " running, use force().");
        }
    }

    /** When the target stopped being the latest version. None of its files was removed before that. */
    private long replacedAt() {
        long next = target.version() + 1;
        Long recorded = log.changes(next, next).get(0).info().timestamp();
        return recorded != null ? recorded : log.at(next).recordedTime();
    }

    /**
     * Returns the restored version's metadata, keeping the current properties that describe the log itself: where
     * in-commit timestamps begin, and where checkpoint protection ends.
     */
    private TableMetadata metadataOn(TableMetadata current) {
        TableMetadata earlier = target.metadata()
                .withProperty(
                        CheckpointProtection.BOUNDARY, current.configuration().get(CheckpointProtection.BOUNDARY));
        if (!earlier.properties().inCommitTimestamps() || !current.properties().inCommitTimestamps()) {
            return earlier;
        }
        Map<String, String> properties = new LinkedHashMap<>(earlier.configuration());
        current.configuration().forEach((key, value) -> {
            if (key.startsWith(FIRST_IN_COMMIT_TIMESTAMP)) {
                properties.put(key, value);
            }
        });
        return earlier.withConfiguration(properties);
    }

    /** Keeps the current maximum column-mapping id, so that the id of a column that was added later is never reused. */
    private static TableMetadata keepingColumnIds(TableMetadata restored, TableMetadata current) {
        int latest = current.properties().integer(ColumnMapping.MAX_ID, 0, 0);
        return new ColumnMapping(restored).isOn()
                        && latest > restored.properties().integer(ColumnMapping.MAX_ID, 0, 0)
                ? restored.withProperty(ColumnMapping.MAX_ID, Integer.toString(latest))
                : restored;
    }

    private void restoreClustering(Commit commit, TableState latest) {
        DomainMetadata earlier = target.domains().get(Clustering.DOMAIN);
        DomainMetadata current = latest.domains().get(Clustering.DOMAIN);
        if (current != null && !target.metadata().partitionColumns().isEmpty()) {
            throw refusal("it is partitioned, and the table has been clustered since.");
        }
        if (!Objects.equals(earlier, current)) {
            commit.domain(earlier != null ? earlier : Clustering.domain(List.of(), target.metadata()));
        }
    }

    private SiltException refusal(String reason) {
        return new InvalidCallException("Cannot restore version " + target.version() + " of "
                + log.storage().location() + ": " + reason);
    }
}
