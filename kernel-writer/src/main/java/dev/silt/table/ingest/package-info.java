/** The streaming appender. {@code DeltaTable.appender()} opens one. */
@NullMarked
package dev.silt.table.ingest;

import org.jspecify.annotations.NullMarked;
