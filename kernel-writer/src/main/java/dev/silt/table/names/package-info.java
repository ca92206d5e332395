/**
 * Resolves {@code catalog.schema.table} names: tells them from paths, reads catalog settings and opens catalogs. Start
 * at {@link dev.silt.table.names.CatalogRegistry}. The built-in folder catalog is here too.
 */
@Internal
@NullMarked
package dev.silt.table.names;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
