package dev.silt.table.catalog;

import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.credentials.CredentialSource;
import org.jspecify.annotations.Nullable;

/** A table's entry in its {@link Catalog}: its location, its credentials, and the store that decides its commits. */
public interface CatalogTable {
    /** The table's folder, as an absolute local path or a URI. */
    String location();

    /** The source of credentials for the folder, or null to use those of the context. */
    default @Nullable CredentialSource credentials() {
        return null;
    }

    /**
     * The store through which a catalog-managed table commits, or null if the file system decides. Such a store learns
     * of the table from its commits, so Silt calls neither {@link #register} nor {@link #update} then.
     */
    default @Nullable CommitStore commitStore() {
        return null;
    }

    /**
     * Registers the name for this table, and does nothing if that is done already. Silt calls it for a table that
     * exists, and just before it commits version 0 of a new one.
     *
     * @throws dev.silt.columnar.InvalidCallException if the name has meanwhile been registered for another table
     */
    void register(TableDescription table);

    /**
     * Updates the catalog's copy of the table's definition, after a commit that changed it. An exception is logged, and
     * does not fail the commit.
     */
    default void update(TableDescription before, TableDescription after) {}
}
