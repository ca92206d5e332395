package dev.silt.table.commit;

import dev.silt.columnar.expression.Expression;
import dev.silt.table.commit.ConflictException.Kind;
import dev.silt.table.log.FileKeySet;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ScanPlan;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.IdentityColumns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a caller declared with {@code derivedFrom}: it read them from a snapshot to compute what it writes.
 * Silt cannot redo that computation, so a change to them is a conflict that no new plan resolves. A commit that only
 * moves them to other files, such as a compaction, does not conflict.
 */
final class ReadSet {
    private final TableLog log;
    private final TableState snapshot;
    private final Expression filter;
    private @Nullable TableScan scan;
    /** The paths of the files that may hold the rows, in the snapshot or since. */
    private final FileKeySet paths = new FileKeySet();

    private long checkedVersion;

    ReadSet(TableLog log, TableState snapshot, Expression filter) {
        this.log = log;
        this.snapshot = snapshot;
        this.filter = filter;
        this.checkedVersion = snapshot.version();
    }

    /**
     * Throws a conflict unless the rows are the same in a later version, which is null if the table is gone. It reads
     * only the log.
     */
    void requireUnchanged(@Nullable TableState latest) {
        TableMetadata read = snapshot.metadata();
        if (latest == null || !latest.metadata().id().equals(read.id()) || latest.version() < snapshot.version()) {
            throw ConflictException.ofReplacement(log.storage().location());
        }

        for (; checkedVersion < latest.version(); checkedVersion++) {
            LogEntry winner = log.findEntry(checkedVersion + 1);
            if (winner == null) {
                throw conflict(Kind.LOG_CLEANED, "it cleaned up the log");
            }
            check(winner);
        }
    }

    private void check(LogEntry winner) {
        // Any schema change conflicts, even if a later commit reverts it: the filter cannot prune files of another
        // schema.
        for (TableMetadata changed : winner.actions(TableMetadata.class)) {
            TableMetadata read = snapshot.metadata();
            if (!IdentityColumns.sameSchemaApartFromMarks(changed, read)
                    || !changed.partitionColumns().equals(read.partitionColumns())) {
                throw conflict(Kind.METADATA, "version " + winner.version() + " changed the schema or partitioning");
            }
        }
        List<DataFile> added = scan().plan(winner.actions(DataFile.class)).files();
        for (RemovedFile file : winner.actions(RemovedFile.class)) {
            if (file.dataChange() && paths.contains(pathOf(file.key()))) {
                throw conflict(
                        Kind.FILES_REMOVED,
                        "version " + winner.version() + " removed or changed " + file.storagePath());
            }
        }
        for (DataFile file : added) {
            if (file.dataChange()) {
                throw conflict(Kind.FILES_ADDED, "version " + winner.version() + " added rows that may match");
            }
            paths.add(pathOf(file.key()));
        }
    }

    private static FileKey pathOf(FileKey file) {
        return new FileKey(file.path(), null);
    }

    private TableScan scan() {
        if (scan == null) {
            scan = new TableScan(snapshot.metadata(), log.storage(), List.of(), filter);
            try (ScanPlan plan = scan.plan(snapshot)) {
                plan.files().forEach(file -> paths.add(pathOf(file.key())));
            }
        }
        return scan;
    }

    private ConflictException conflict(Kind kind, String what) {
        return new ConflictException(
                kind,
                log.storage().location(),
                what + ", and these rows were derived from version " + snapshot.version(),
                null);
    }
}
