/**
 * The interfaces through which a catalog maps names to tables. To add a catalog of your own, implement
 * {@link dev.silt.table.catalog.Catalog}.
 */
@NullMarked
package dev.silt.table.catalog;

import org.jspecify.annotations.NullMarked;
