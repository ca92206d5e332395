/**
 * Reads a table's rows for every operation: it prunes files, row groups and pages, decodes, applies deletion vectors,
 * filters and projects. Start at {@code TableScan}. {@code ChangeReader} reads the change data feed.
 */
@Internal
@NullMarked
package dev.silt.table.scan;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
