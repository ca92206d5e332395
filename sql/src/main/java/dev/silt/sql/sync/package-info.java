/** Keeps one table up to date from another. Start from {@link dev.silt.sql.sync.Sync}. */
@NullMarked
package dev.silt.sql.sync;

import org.jspecify.annotations.NullMarked;
