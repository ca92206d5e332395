/** How a catalog decides which commit wins a version. Start at {@link dev.silt.table.commitstore.CommitStore}. */
@NullMarked
package dev.silt.table.commitstore;

import org.jspecify.annotations.NullMarked;
