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

    /** With the source's id, this is the application id under which the target stores the version of its last clone. */
    private static final String MARK = "silt.clone:";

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
    private final String mark;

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
        mark = MARK + source.metadata().id();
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
        // Counting the files in the log of the target could fail a clone that is committed.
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
        String obstacle = obstacle(target);
        if (obstacle != null && !request.replace()) {
            throw new InvalidCallException(obstacle);
        }
        return commitOn(target, obstacle == null);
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
                commit.setApplication(mark, target == null ? 0 : target.version() + 1);
            }
        }
        // The latest version of an append-only source has lost no row, though its compactions replace files.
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
        Map<String, DataFile> leaving = new HashMap<>();
        live.forEach(file -> leaving.put(file.path(), file));
        List<DataFile> added = new ArrayList<>();
        Set<FileKey> staying = new HashSet<>();
        for (DataFile file : files.dataFiles()) {
            DataFile had = leaving.get(file.path());
            if (had != null && had.key().equals(file.key())) {
                staying.add(had.key());
            } else if (had != null && had.baseRowId() != null && had.defaultRowCommitVersion() != null) {
                added.add(file.withRowIds(had.baseRowId(), had.defaultRowCommitVersion()));
            } else {
                added.add(file);
            }
        }
        List<DataFile> removed =
                live.stream().filter(file -> !staying.contains(file.key())).toList();
        filesRemoved = removed.size();
        commit.add(added).remove(removed);
    }

    /** Copies what the target's folder lacks, which also mends a copy that has lost a file. */
    private void copyFiles(Commit commit, List<DataFile> live, TableMetadata metadata) {
        Map<String, FileInfo> present = new HashMap<>();
        Listings.everything(log.storage(), file -> present.put(file.path(), file));
        Set<String> inUse = new HashSet<>(MissingFiles.pathsOf(live));
        // Vacuum may soon delete an older file that the target's latest version does not name.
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

    /** Offsets, application versions and deleted keys go along, so that a writer can carry on in the copy. */
    private void copyApplications(Commit commit, @Nullable TableState target) {
        for (AppTransaction application : source.applications()) {
            String id = application.appId();
            OptionalLong version = source.appVersion(id);
            if (version.isPresent()
                    && !id.startsWith(MARK)
                    && (target == null || !version.equals(target.appVersion(id)))) {
                commit.setApplication(id, version.getAsLong());
            }
        }
        if (target != null && !DeletedKeys.areKeptBy(source)) {
            DeletedKeys.forget(commit, target);
        }
    }

    /** Says how the clone would undo somebody's work in the target, or returns null. A compaction there does not count. */
    private @Nullable String obstacle(TableState target) {
        String location = log.storage().location();
        OptionalLong cloned = request.definitionOnly() ? OptionalLong.empty() : target.appVersion(mark);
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
