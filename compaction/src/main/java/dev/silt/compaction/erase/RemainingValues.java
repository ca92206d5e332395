package dev.silt.compaction.erase;

import dev.silt.compaction.erase.ErasureResult.Place;
import dev.silt.compaction.erase.ErasureResult.Remainder;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.compaction.vacuum.VacuumResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.LogAudit;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.StoredCommit;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableProperties;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Listings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;

/**
 * Works out where the values of erased rows may still be stored. Silt keeps no erased value to search for, so it
 * reasons from versions: any file that is older than the first version without the rows may hold them.
 */
final class RemainingValues {
    private final DeltaTable table;
    private final TableLog log;
    private final Control control;
    private final NavigableMap<Long, FileInfo> commitFiles;
    private final TableState latest;

    /** The files in which only a deletion vector hides the rows. */
    private final Set<String> unpurged = new HashSet<>();

    /** The first version in which none of the unpurged files is live, or the latest if some still are. */
    private long version;

    RemainingValues(DeltaTable table, Control control) {
        this.table = table;
        this.log = Internals.log(table);
        this.control = control;
        latest = log.latest();
        commitFiles = log.commitFiles();
        version = lastErasure();
        (version == latest.version() ? latest : log.at(version))
                .filesWhere(null, file -> file.deletionVector() != null)
                .forEach(file -> unpurged.add(file.path()));
        while (!unpurged.isEmpty() && version < latest.version()) {
            version++;
            LogEntry entry = log.changes(version, version).get(0);
            Set<String> gone = new HashSet<>();
            entry.actions(RemovedFile.class).forEach(file -> gone.add(file.path()));
            entry.actions(DataFile.class).forEach(file -> gone.remove(file.path()));
            unpurged.removeAll(gone);
        }
    }

    long version() {
        return version;
    }

    /** What is left after the clean-up and the vacuum. {@code columns} are those by which the rows were found. */
    List<Remainder> remaining(List<String> columns) {
        TableProperties properties = latest.metadata().properties();
        CommitStore store = CommitStores.of(log.storage());
        Instant now = log.clock().instant();
        Instant erased = timeOf(version);
        boolean purged = unpurged.isEmpty();
        List<Remainder> left = new ArrayList<>();
        if (!purged) {
            left.add(new Remainder(Place.LIVE_FILES, null));
        }
        if (!purged || !store.allows(CommitStore.Maintenance.VACUUM)) {
            left.add(new Remainder(Place.OLD_FILES, null));
        } else if (erased.isAfter(now) || hasFilesRemovedBefore(Duration.between(erased, now))) {
            Instant due = erased.plus(properties.deletedFileRetention());
            left.add(new Remainder(Place.OLD_FILES, due.isAfter(now) ? due : null));
        }
        if (!purged || !log.commitFiles().headMap(version).isEmpty()) {
            // Log clean-up needs a checkpoint that is older than the retention. This run has written one at the latest
            // version.
            Instant due = erased.plus(properties.logRetention());
            due = due.isAfter(now) ? due : timeOf(latest.version()).plus(properties.logRetention());
            boolean cleans = purged && properties.cleansUpLog() && store.allows(CommitStore.Maintenance.LOG_CLEANUP);
            left.add(new Remainder(Place.LOG, cleans && due.isAfter(now) ? due : null));
        }
        Instant hashesGone = erased.plus(properties.deletedFileRetention().multipliedBy(2));
        if (DeletedKeys.areKeptBy(latest) && hashesGone.isAfter(now)) {
            left.add(new Remainder(Place.DELETED_KEYS, hashesGone));
        }
        if (columns.stream()
                .anyMatch(name -> SchemaRules.indexOf(latest.metadata().partitionSchema(), name) >= 0)) {
            left.add(new Remainder(Place.PARTITION_NAMES, null));
        }
        if (hasEarlierRepairCopies()) {
            left.add(new Remainder(Place.REPAIR_COPIES, null));
        }
        return List.copyOf(left);
    }

    /** Whether a repair has kept log files from before the erasure. Their names start with their versions. */
    private boolean hasEarlierRepairCopies() {
        String firstClean = String.format(Locale.ROOT, "%020d", version);
        List<String> names = new ArrayList<>();
        Listings.under(log.storage(), LogAudit.FOLDER_ASIDE, file -> names.add(file.name()));
        return names.stream().anyMatch(name -> name.compareTo(firstClean) < 0);
    }

    /**
     * Returns the version of the newest erasure in the log. If there is none and the log has been cleaned up, an
     * erasure may precede it, so this returns its oldest version. If the log is complete, any earlier delete may have
     * removed the rows, so this returns the latest.
     */
    private long lastErasure() {
        NavigableMap<Long, FileInfo> commits = commitFiles.headMap(latest.version(), true);
        for (long candidate : commits.descendingKeySet()) {
            control.check();
            StoredCommit entry = StoredCommit.find(log, candidate, commits.get(candidate));
            if (entry != null
                    && ErasureSteps.NOTE.equals(entry.info().parameters().get("note"))) {
                return candidate;
            }
        }
        return commits.isEmpty() || commits.firstKey() == 0 ? latest.version() : commits.firstKey();
    }

    /**
     * Returns the later of a commit's file time and its recorded time. Vacuum and log clean-up wait until both are
     * older than the retention.
     */
    private Instant timeOf(long commit) {
        FileInfo file = commitFiles.get(commit);
        StoredCommit entry = StoredCommit.find(log, commit, file);
        long stored = file == null ? latest.recordedTime() : file.modificationTime();
        return Instant.ofEpochMilli(Math.max(
                stored,
                entry == null ? 0 : Objects.requireNonNullElse(entry.info().timestamp(), 0L)));
    }

    private boolean hasFilesRemovedBefore(Duration age) {
        VacuumResult old = Internals.within(control, Vacuum.of(table))
                .retain(age)
                .force()
                .dryRun()
                .run();
        return !old.files().isEmpty() || old.filesInDoubt() > 0;
    }
}
