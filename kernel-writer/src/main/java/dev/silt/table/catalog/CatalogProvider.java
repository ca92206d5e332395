package dev.silt.table.catalog;

import dev.silt.columnar.InvalidCallException;

/** Opens the catalogs of one type from their settings. Found through {@link java.util.ServiceLoader}. */
public interface CatalogProvider {
    /** The value of the setting {@code type} that selects this provider, in lower case. */
    String type();

    /**
     * Opens a catalog. Silt shares it between contexts with equal options, and never closes it.
     *
     * @throws InvalidCallException if a setting is missing or invalid
     */
    Catalog open(CatalogOptions options);
}
