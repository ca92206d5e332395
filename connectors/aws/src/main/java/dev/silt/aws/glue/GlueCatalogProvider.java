package dev.silt.aws.glue;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogOptions;
import dev.silt.table.catalog.CatalogProvider;

/** Opens the catalogs whose type is {@code glue}. It names none of Glue's classes, since the SDK's module for it is optional. */
@Internal
public final class GlueCatalogProvider implements CatalogProvider {
    @Override
    public String type() {
        return "glue";
    }

    @Override
    public Catalog open(CatalogOptions options) {
        options.allowOnly();
        try {
            return GlueNames.open(options.storageOptions());
        } catch (NoClassDefFoundError e) {
            throw new InvalidCallException(
                    "The catalog " + options.name() + " needs software.amazon.awssdk:glue on the classpath.", e);
        }
    }
}
