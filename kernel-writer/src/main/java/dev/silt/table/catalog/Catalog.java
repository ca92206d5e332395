package dev.silt.table.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps schema and table names to Delta tables. Give one to {@code SiltContext.withCatalog}, and every call that takes a
 * table's location also takes {@code catalog.schema.table}.
 *
 * <p>Many threads may call it at once. Each name has only letters, digits, underscores and hyphens. A method throws
 * {@link dev.silt.columnar.StorageException} if the catalog cannot be reached or denies the request, and
 * {@link dev.silt.columnar.InvalidCallException} if the request is wrong.
 */
public interface Catalog {
    /** The names of all schemas. */
    List<String> schemas();

    /** Whether there is a schema of this name. */
    boolean hasSchema(String schema);

    /** Creates a schema, and returns false if there is one of this name already. */
    boolean createSchema(String schema);

    /** The names of the Delta tables in a schema. */
    List<String> tables(String schema);

    /**
     * Looks up a table, and returns null if there is none of this name. It throws for a table that is not a Delta
     * table.
     */
    @Nullable
    CatalogTable load(String schema, String table);

    /**
     * Prepares the entry for a new table name. The name does not exist in the catalog until the table is
     * {@linkplain CatalogTable#register registered}, or its commit store has accepted version 0.
     *
     * @param location where the table is or will be, or null to have the catalog choose a place that holds no table
     */
    CatalogTable create(String schema, String table, @Nullable String location);

    /**
     * Removes a table's name, and returns false if there was none. It deletes no file, though a server may do so for
     * the tables that it manages.
     */
    boolean drop(String schema, String table);
}
