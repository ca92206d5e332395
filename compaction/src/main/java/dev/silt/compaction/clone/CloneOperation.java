package dev.silt.compaction.clone;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.MissingFiles;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.Transaction;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.log.Features;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.Protocols;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.operations.definition.NewTableFolder;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Listings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One clone: copies the files that the target lacks, and commits the difference between the two tables. */
final class CloneOperation implements Operation {
    private static final String NAME = "CLONE";

    /**
     * Followed by the source's table id, this is the application id under which the target records which of its own
     * versions the last clone committed.
     */
    private static final String APP_ID_PREFIX = "silt.clone:";

    /** What the caller asked for. {@code latest} is false if a version or time was named. */
    record Request(
            TableState source,
            TableLog log,
            Map<String, String> properties,
            boolean latest,
            boolean replace,
            boolean definitionOnly) {}

    private final Request request;
    private final TableState source;
    private final Transaction transaction;
    private final TableLog log;
    private final FileCopier copier;
    private final ClonedFiles files;
    private final String cloneAppId;

    private long filesCopied;
    private long bytesCopied;
    private long filesRemoved;

    CloneOperation(Request request, Transaction transaction, Resources resources) {
        this.request = request;
        this.transaction = transaction;
        source = request.source();
        log = transaction.log();
        copier = new FileCopier(request.log().storage(), log.storage(), resources, transaction.control());
        files = request.definitionOnly() ? new ClonedFiles() : new ClonedFiles(source, request.log());
        cloneAppId = APP_ID_PREFIX + source.metadata().id();
    }

    CloneResult run() {
        TableState target = log.findLatest();
        CommitResult result;
        if (target == null) {
            NewTableFolder.requireUnused(log.storage());
            result = transaction.create(commitOn(null, false), this);
        } else {
            result = transaction.commit(target, this);
        }
        // The totals come from the source's files, since reading the target's log could fail after the commit has
        // succeeded.
        return new CloneResult(new CloneResult.Counts(
                result.version(),
                source.version(),
                result.committed(),
                filesCopied,
                bytesCopied,
                result.committed() ? filesRemoved : 0,
                result.skipped()
                        ? result.state().fileCount()
                        : files.dataFiles().size(),
                result.skipped() ? result.state().sizeInBytes() : DataFile.totalSize(files.dataFiles())));
    }

    @Override
    public Commit plan(TableState target) {
        String overwriteProblem = overwriteProblem(target);
        if (overwriteProblem != null && !request.replace()) {
            throw new InvalidCallException(overwriteProblem);
        }
        return commitOn(target, overwriteProblem == null);
    }

    /** {@code refreshes} is true if the target is an unchanged copy of the source. */
    private Commit commitOn(@Nullable TableState target, boolean refreshes) {
        if (target != null) {
            MaskedColumns.requireKept(target.metadata(), source.metadata(), "clone");
        }
        TableMetadata metadata = ClonedDefinition.metadata(
                request.definitionOnly() ? ClonedDefinition.withoutProgress(source.metadata()) : source.metadata(),
                target == null ? null : target.metadata(),
                request.properties(),
                log.clock().millis());
        TableProtocol protocol = target == null ? TableProtocol.BASIC : target.protocol();
        Features.checkWritable(
                Protocols.raise(protocol, metadata, Set.of()),
                metadata,
                log.storage().location());
        String name = request.definitionOnly() ? "CREATE TABLE" : NAME;
        Commit commit = target == null
                ? Commit.create(metadata, name)
                : Commit.on(target, name).metadata(metadata);
        ClonedDefinition.addFeatures(commit, source, target);
        List<DataFile> live = target == null ? List.of() : target.files();
        changeFiles(commit, live);
        copyFiles(commit, live, metadata);
        if (!request.definitionOnly()) {
            copyApplications(commit, target);
            if (!refreshes || commit.changesAnything()) {
                commit.setApplication(cloneAppId, target == null ? 0 : target.version() + 1);
            }
        }
        // An append-only source never deletes rows. Any file that this commit removes was compacted there, so the
        // commit is allowed in the append-only copy.
        if (refreshes && request.latest() && source.metadata().properties().appendOnly()) {
            commit.keepsAllRows();
        }
        return commit.unlessEmpty()
                .copiesNoRows()
                .read(live)
                .conflictIfAdded(added -> true)
                .parameter("source", request.log().storage().location())
                .parameter("sourceVersion", Long.toString(source.version()))
                .parameter("isShallow", "false")
                .metric("sourceNumOfFiles", files.dataFiles().size())
                .metric("sourceTableSize", DataFile.totalSize(files.dataFiles()))
                .metric("numRemovedFiles", filesRemoved)
                .metric("numCopiedFiles", filesCopied)
                .metric("copiedFilesSize", bytesCopied);
    }

    private void changeFiles(Commit commit, List<DataFile> live) {
        Map<String, DataFile> liveByPath = new HashMap<>();
        live.forEach(file -> liveByPath.put(file.path(), file));
        List<DataFile> added = new ArrayList<>();
        Set<FileKey> staying = new HashSet<>();
        for (DataFile file : files.dataFiles()) {
            DataFile existing = liveByPath.get(file.path());
            if (existing != null && existing.key().equals(file.key())) {
                staying.add(existing.key());
            } else if (existing != null && existing.baseRowId() != null && existing.defaultRowCommitVersion() != null) {
                added.add(file.withRowIds(existing.baseRowId(), existing.defaultRowCommitVersion()));
            } else {
                added.add(file);
            }
        }
        List<DataFile> removed =
                live.stream().filter(file -> !staying.contains(file.key())).toList();
        filesRemoved = removed.size();
        commit.add(added).remove(removed);
    }

    /** Copies the files that the target's folder lacks, which also repairs a copy that has lost a file. */
    private void copyFiles(Commit commit, List<DataFile> live, TableMetadata metadata) {
        Map<String, FileInfo> present = new HashMap<>();
        Listings.everything(log.storage(), file -> present.put(file.path(), file));
        Set<String> inUse = new HashSet<>(MissingFiles.pathsOf(live));
        // A file left by an earlier run is reused only if it is recent, since vacuum may soon delete an old file that
        // is not live.
        long recent = log.clock().millis()
                - metadata.properties().deletedFileRetention().toMillis() / 2;
        List<FileCopier.Copy> lacking = new ArrayList<>();
        for (FileCopier.Copy copy : files.copies()) {
            FileInfo file = present.get(copy.to());
            boolean whole = file != null && (copy.size() == FileCopier.UNKNOWN_SIZE || copy.size() == file.size());
            if (file == null || !whole) {
                lacking.add(copy);
            } else if (!inUse.contains(copy.to()) && !copy.to().startsWith(DeletedKeys.FOLDER)) {
                if (file.modificationTime() > recent) {
                    commit.stagedSince(file.modificationTime());
                } else {
                    lacking.add(copy);
                }
            }
        }
        bytesCopied = copier.copy(lacking);
        filesCopied += lacking.size();
    }

    /**
     * Copies the source's {@code txn} actions, which hold its offsets and refer to its deleted keys, so that a writer
     * can resume on the copy.
     */
    private void copyApplications(Commit commit, @Nullable TableState target) {
        for (AppTransaction application : source.applications()) {
            String id = application.appId();
            OptionalLong version = source.appVersion(id);
            if (version.isPresent()
                    && !id.startsWith(APP_ID_PREFIX)
                    && (target == null || !version.equals(target.appVersion(id)))) {
                commit.setApplication(id, version.getAsLong());
            }
        }
        if (target != null && !DeletedKeys.areKeptBy(source)) {
            DeletedKeys.forget(commit, target);
        }
    }

    /**
     * Returns the error message if the clone would overwrite someone's changes to the target, or else null. A
     * compaction of the target does not count as a change.
     */
    private @Nullable String overwriteProblem(TableState target) {
        String location = log.storage().location();
        OptionalLong cloned = request.definitionOnly() ? OptionalLong.empty() : target.appVersion(cloneAppId);
        if (cloned.isEmpty()) {
            return location + " is a table already, and not a clone of "
                    + request.log().storage().location() + ". Choose another place, or overwrite it with replace().";
        }
        for (long version = cloned.getAsLong() + 1; version <= target.version(); version++) {
            transaction.control().check();
            LogEntry entry = log.findEntry(version);
            if (entry == null || (!NAME.equals(entry.info().operation()) && changesTable(entry))) {
                return "Version " + version + " of " + location + (entry == null ? " may have" : " has")
                        + " changed it since it was cloned. To undo that and copy the source, use replace().";
            }
        }
        return null;
    }

    private static boolean changesTable(LogEntry entry) {
        return entry.actions().stream()
                .anyMatch(action -> action instanceof TableMetadata
                        || (action instanceof DataFile file && file.dataChange())
                        || (action instanceof RemovedFile removed && removed.dataChange()));
    }
}
