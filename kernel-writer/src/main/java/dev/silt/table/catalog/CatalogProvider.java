package dev.silt.table.catalog;

/** Opens the catalogs of one type from their settings. Found through {@link java.util.ServiceLoader}. */
public interface CatalogProvider {
    /** The value of the setting {@code type} that selects this provider, in lower case. */
    String type();

    /** Opens a catalog, which is shared and never closed. Throws {@link dev.silt.columnar.InvalidCallException} for a wrong setting. */
    Catalog open(CatalogOptions options);
}
