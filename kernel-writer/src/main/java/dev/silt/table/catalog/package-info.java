/** Tables by name. Implement {@link dev.silt.table.catalog.Catalog} for a catalog of your own. */
@NullMarked
package dev.silt.table.catalog;

import org.jspecify.annotations.NullMarked;
