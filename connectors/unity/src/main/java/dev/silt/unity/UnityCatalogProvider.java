package dev.silt.unity;

import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogOptions;
import dev.silt.table.catalog.CatalogProvider;

/** Opens the catalogs whose type is {@code unity}. */
public final class UnityCatalogProvider implements CatalogProvider {
    @Override
    public String type() {
        return "unity";
    }

    @Override
    public Catalog open(CatalogOptions options) {
        options.allowOnly("uri", "name", "token", "client-id", "client-secret", "token-uri");
        return new UnityCatalog(new UnityClient(options), options.settings().getOrDefault("name", options.name()));
    }
}
