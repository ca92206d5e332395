package dev.silt.table.operations.changefeed;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ChangeReader;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Follows a table's metadata from commit to commit, and refuses a commit whose changes cannot be read. */
public final class ChangeChecks {
    private final TableLog log;
    private final TableState readAs;
    private final Predicate<String> isRead;
    private TableMetadata metadata;

    /**
     * Prepares to check commits in the order of their versions.
     *
     * @param metadata that of the first commit, or of the version before it
     * @param readAs the version whose schema the returned rows have
     * @param isRead which top-level columns matter, by name
     */
    public ChangeChecks(TableLog log, TableMetadata metadata, TableState readAs, Predicate<String> isRead) {
        this.log = log;
        this.metadata = metadata;
        this.readAs = readAs;
        this.isRead = isRead;
    }

    /** The metadata of the last commit that was checked. */
    TableMetadata metadata() {
        return metadata;
    }

    /** Moves on to the next commit. Throws if its rows do not fit the columns that are read. */
    public void requireReadable(LogEntry commit) {
        List<TableMetadata> replaced = commit.actions(TableMetadata.class);
        if (!replaced.isEmpty() && !removedPaths(commit).isEmpty()) {
            requireRemovedRowsReadable(log.at(commit.version() - 1).metadata(), replaced.get(0), commit.version());
        }
        replaced.forEach(newer -> metadata = newer);
        boolean hasFiles = !commit.actions(DataFile.class).isEmpty()
                || !commit.actions(RemovedFile.class).isEmpty();
        if (hasFiles
                && !metadata.equals(readAs.metadata())
                && !SchemaFit.isReadable(read(metadata), readAs.metadata())) {
            throw new InvalidCallException("Version " + commit.version() + " of " + location()
                    + " has columns or partitions that version " + readAs.version()
                    + " does not have. Read the changes before and after that change of schema separately.");
        }
    }

    /** Throws unless the commit that was checked last has its changes recorded, or they follow from its files. */
    void requireKnown(LogEntry commit) {
        if (!metadata.properties().changeDataFeed()
                && commit.actions(ChangeFile.class).isEmpty()
                && mayCarryRowsOver(commit)) {
            throw new InvalidCallException("The changes of version " + commit.version() + " of " + location() + " ("
                    + Objects.requireNonNullElse(commit.info().operation(), "an unknown operation")
                    + ") were not recorded, and the log does not tell which of the rows that it wrote anew have changed."
                    + " Read that version whole, and set delta.enableChangeDataFeed to true for later ones.");
        }
    }

    /** Whether the commit's new files may hold rows, copied or updated, that it took from the files that it removed. */
    public static boolean mayCarryRowsOver(LogEntry commit) {
        Set<String> removed = removedPaths(commit);
        // A file that is removed and added again has only had its deletion vector changed.
        boolean addsFiles = commit.actions(DataFile.class).stream()
                .anyMatch(file ->
                        file.dataChange() && !removed.contains(file.key().path()));
        return addsFiles && !removed.isEmpty() && !saysThatItCarriesNoRowOver(commit.info());
    }

    private static boolean saysThatItCarriesNoRowOver(CommitInfo info) {
        Map<String, String> metrics = info.metrics();
        return switch (Objects.requireNonNullElse(info.operation(), "")) {
            case "WRITE" ->
                "Overwrite".equals(info.parameters().get("mode"))
                        && "0".equals(metrics.getOrDefault("numCopiedRows", hasPredicate(info) ? "unknown" : "0"));
            case "STREAMING UPDATE" -> "Complete".equals(info.parameters().get("outputMode"));
            case "MERGE" ->
                ChangeReader.isMergeWithoutEffect(info)
                        || ("0".equals(metrics.get("numTargetRowsUpdated"))
                                && "0".equals(metrics.get("numTargetRowsCopied")));
            case "RESTORE", "REPLACE TABLE AS SELECT", "CREATE OR REPLACE TABLE AS SELECT" -> !hasPredicate(info);
            default -> false;
        };
    }

    private static boolean hasPredicate(CommitInfo info) {
        return info.parameters().containsKey("predicate");
    }

    private static Set<String> removedPaths(LogEntry commit) {
        return commit.actions(RemovedFile.class).stream()
                .filter(RemovedFile::dataChange)
                .map(file -> file.key().path())
                .collect(Collectors.toSet());
    }

    /** The rows that a commit deletes are returned without the columns that it drops, as in Spark. */
    private void requireRemovedRowsReadable(TableMetadata before, TableMetadata after, long commit) {
        if (!SchemaFit.isReadableWithoutDropped(read(before), after)) {
            throw new InvalidCallException(
                    "Version " + commit + " of " + location() + " changed the partitioning or a column's"
                            + " type, so the rows that it removed do not fit its columns. Read the changes up to version "
                            + (commit - 1) + ", then version " + commit + " whole, then the changes after it.");
        }
    }

    private TableMetadata read(TableMetadata all) {
        return narrowed(all, isRead);
    }

    /** The metadata with only some top-level columns, and the partition columns. */
    public static TableMetadata narrowed(TableMetadata all, Predicate<String> isRead) {
        return all.withSchema(new StructType(all.schema().fields().stream()
                .filter(column ->
                        isRead.test(column.getName()) || all.partitionColumns().contains(column.getName()))
                .toList()));
    }

    private String location() {
        return log.storage().location();
    }
}
