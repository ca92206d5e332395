/**
 * The interface through which a catalog decides which commit wins each version of a catalog-managed table. Start at
 * {@link dev.silt.table.commitstore.CommitStore}.
 */
@NullMarked
package dev.silt.table.commitstore;

import org.jspecify.annotations.NullMarked;
