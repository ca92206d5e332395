package dev.silt.table.log;

import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.storage.Storage;

/** The storage of a table that a catalog names but does not manage. It keeps the catalog's entry in step with the commits. */
public final class RegisteredStorage extends ForwardingStorage {
    private final CatalogTable entry;

    public RegisteredStorage(Storage files, CatalogTable entry) {
        super(files);
        this.entry = entry;
    }

    /**
     * Registers a new table's name before its first commit, so that a failure cannot leave a table that has no name.
     */
    public static void beforeCommit(Storage storage, LogEntry commit) {
        if (commit.version() == 0 && storage instanceof RegisteredStorage registered) {
            registered.entry.register(TableDescriptions.after(null, commit));
        }
    }

    /** Tells the catalog if the commit that made a version changed the table's definition. */
    public static void afterCommit(TableLog log, LogEntry commit, TableState made) {
        if (!(log.storage() instanceof RegisteredStorage registered) || !TableDescriptions.changesDefinition(commit)) {
            return;
        }
        TableDescription told = TableDescriptions.of(made);
        registered.entry.update(made.version() == 0 ? told : TableDescriptions.of(log.at(made.version() - 1)), told);
        // Concurrent updates can reach the catalog out of order, so also send any newer definition that the log now
        // has.
        for (TableDescription latest = TableDescriptions.of(log.latest());
                !latest.hasSameDefinitionAs(told);
                latest = TableDescriptions.of(log.latest())) {
            registered.entry.update(told, latest);
            told = latest;
        }
    }
}
