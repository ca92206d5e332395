package dev.silt.compaction.restore;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Committer;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.MissingFiles;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.write.Clustering;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** One restore: the difference between two versions' files, committed on whichever version is the latest. */
final class RestoreOperation {
    private static final int MOST_ATTEMPTS = 100;
    private static final String FIRST_IN_COMMIT_TIMESTAMP = "delta.inCommitTimestampEnablement";

    private final TableLog log;
    private final TableState target;
    private final boolean force;
    private final Set<String> pathsFound = new HashSet<>();

    RestoreOperation(TableLog log, TableState target, boolean force) {
        this.log = log;
        this.target = target;
        this.force = force;
    }

    /** The parameter says in the history how the version was named. */
    RestoreResult run(String parameter, String value) {
        for (int attempt = 1; ; attempt++) {
            try {
                return restoreOn(log.latest(), parameter, value);
            } catch (ConflictException e) {
                if (e.kind() == ConflictException.Kind.TABLE_REPLACED || attempt == MOST_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private RestoreResult restoreOn(TableState latest, String parameter, String value) {
        List<DataFile> wanted = target.files();
        if (!latest.metadata().id().equals(target.metadata().id())) {
            throw refusal("it belongs to a table that has been replaced since.");
        }
        if (latest.version() == target.version()) {
            return new RestoreResult(new RestoreResult.Counts(
                    latest.version(), target.version(), 0, 0, 0, 0, wanted.size(), DataFile.totalSize(wanted)));
        }
        latest.checkWritable();
        List<DataFile> live = latest.files();
        List<DataFile> restored = without(wanted, live);
        List<DataFile> removed = without(live, wanted);
        checkPresent(restored);
        long replacedAt = replacedAt();
        checkRetained(latest, replacedAt);
        Commit commit = Commit.on(latest, "RESTORE")
                .metadata(keepingColumnIds(metadataOn(latest.metadata()), latest.metadata()))
                .copiesNoRows()
                .add(restored)
                .stagedSince(replacedAt)
                .remove(removed)
                .read(live)
                .conflictIfAdded(added -> true)
                .parameter(parameter, value)
                .metric("tableSizeAfterRestore", DataFile.totalSize(wanted))
                .metric("numOfFilesAfterRestore", wanted.size())
                .metric("numRemovedFiles", removed.size())
                .metric("numRestoredFiles", restored.size())
                .metric("removedFilesSize", DataFile.totalSize(removed))
                .metric("restoredFilesSize", DataFile.totalSize(restored));
        restoreClustering(commit, latest);
        DeletedKeys.restore(commit, latest, target);
        return new RestoreResult(new RestoreResult.Counts(
                Committer.commit(log, commit).version(),
                target.version(),
                restored.size(),
                DataFile.totalSize(restored),
                removed.size(),
                DataFile.totalSize(removed),
                wanted.size(),
                DataFile.totalSize(wanted)));
    }

    private void checkPresent(List<DataFile> restored) {
        List<String> paths = MissingFiles.pathsOf(restored);
        paths.removeIf(pathsFound::contains);
        List<String> missing = MissingFiles.among(paths, log.storage());
        if (!missing.isEmpty()) {
            throw refusal(MissingFiles.describe(missing) + ", probably deleted by a vacuum.");
        }
        pathsFound.addAll(paths);
    }

    private void checkRetained(TableState latest, long replacedAt) {
        Duration retention = latest.metadata().properties().deletedFileRetention();
        if (!force && replacedAt <= log.clock().millis() - retention.toMillis()) {
            throw refusal("it was replaced at " + Instant.ofEpochMilli(replacedAt) + ", longer ago than"
                    + " delta.deletedFileRetentionDuration, so a vacuum may delete its files at any moment. If none is"
                    + " running, force it (--force).");
        }
    }

    /** When the target stopped being the latest version. None of its files was removed before that. */
    private long replacedAt() {
        long next = target.version() + 1;
        Long recorded = log.changes(next, next).get(0).info().timestamp();
        return recorded != null ? recorded : log.at(next).recordedTime();
    }

    /** The target's metadata, except for where in-commit timestamps begin, which is a fact about the log. */
    private TableMetadata metadataOn(TableMetadata current) {
        TableMetadata earlier = target.metadata();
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

    /** An id that a later column had is not given out again. */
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

    private static List<DataFile> without(List<DataFile> files, List<DataFile> others) {
        Set<FileKey> keys = others.stream().map(DataFile::key).collect(Collectors.toSet());
        return files.stream().filter(file -> !keys.contains(file.key())).toList();
    }
}
