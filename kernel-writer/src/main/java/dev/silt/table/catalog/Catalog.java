package dev.silt.table.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Knows tables by their schema and name. Give one to {@code SiltContext.withCatalog}, and every call that takes a table's
 * location also takes {@code catalog.schema.table}.
 *
 * <p>Many threads may call it at once. Each name has only letters, digits, underscores and hyphens. A method throws {@link
 * dev.silt.columnar.StorageException} if the catalog cannot be reached or denies the request, and {@link
 * dev.silt.columnar.InvalidCallException} if the request is wrong.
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

    /** The table that a name stands for, or null if the name is free. A table of another format is refused. */
    @Nullable
    CatalogTable load(String schema, String table);

    /**
     * Prepares a free name for a table. The name stays free until the table is {@linkplain CatalogTable#register
     * registered}, or its commit store has accepted version 0.
     *
     * @param location where the table is or will be, or null to have the catalog choose a place that holds no table
     */
    CatalogTable create(String schema, String table, @Nullable String location);

    /** Frees a name, and returns false if it was free. It deletes no file, though a server may do so for tables that it manages. */
    boolean drop(String schema, String table);
}
