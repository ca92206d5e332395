package dev.silt.table.log;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.commitstore.LatestCommits;
import dev.silt.table.commitstore.ProposedCommit;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.storage.Storage;
import java.io.IOException;

/** Finds the commit store behind a table's storage: its catalog, or else the file system. */
public final class CommitStores {
    /** The table feature that keeps other engines from reading or writing a table without its catalog. */
    public static final String FEATURE = "catalogManaged";

    private static final CommitStore FILE_SYSTEM = new FileSystemStore();

    private CommitStores() {}

    public static CommitStore of(Storage storage) {
        return storage instanceof CatalogStorage managed ? managed.catalog() : FILE_SYSTEM;
    }

    public static boolean isCatalog(Storage storage) {
        return of(storage) != FILE_SYSTEM;
    }

    /** The underlying storage, which does not hide or rename files as {@link CatalogStorage} does. */
    public static Storage files(Storage storage) {
        return storage instanceof CatalogStorage managed ? managed.files() : storage;
    }

    /** Copies a catalog's ratified commits into the log. It does nothing for a table that no catalog manages. */
    public static void publish(Storage storage) {
        publish(storage, Long.MAX_VALUE);
    }

    /** As {@link #publish(Storage)}, but it asks the catalog only if the commits up to a version are not known. */
    public static void publish(Storage storage, long version) {
        try {
            if (storage instanceof CatalogStorage managed) {
                managed.publish(version);
            }
        } catch (IOException e) {
            throw StorageException.of("publish the commits of " + storage.location(), e);
        }
    }

    /** Refuses maintenance that the table's catalog keeps to itself. */
    public static void requireAllowed(Storage storage, CommitStore.Maintenance maintenance) {
        if (!of(storage).allows(maintenance)) {
            throw new InvalidCallException(
                    "The catalog that manages " + storage.location() + " does not allow its clients to run "
                            + maintenance + ". Have the catalog run it, or allow it there.");
        }
    }

    /** Refuses a catalog-managed table without its catalog, since the log alone may lack commits. */
    public static void requireCatalogIfManaged(Storage storage, TableProtocol protocol, String action) {
        if (protocol.writerFeatures().contains(FEATURE) && !isCatalog(storage)) {
            throw new UnsupportedFeatureException(
                    "Silt cannot " + action + " " + storage.location() + ": it has the table feature " + FEATURE
                            + ", so only its catalog knows its latest version. Set that catalog up as docs/catalogs/catalogs.md describes,"
                            + " and give the table's name, catalog.schema.table, in place of its location.");
        }
    }

    /** Commits by put-if-absent: the first writer to create a version's file wins. */
    private static final class FileSystemStore implements CommitStore {
        @Override
        public LatestCommits latest() {
            return LatestCommits.ALL_IN_LOG;
        }

        @Override
        public Outcome commit(ProposedCommit commit) throws IOException {
            return commit.putInLog() ? Outcome.WON : Outcome.TAKEN;
        }

        @Override
        public boolean allows(Maintenance maintenance) {
            return true;
        }
    }
}
