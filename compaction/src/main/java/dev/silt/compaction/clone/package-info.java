/**
 * Copies a table to another folder or store, and keeps the copy up to date. Start at
 * {@link dev.silt.compaction.clone.Clone}.
 */
@NullMarked
package dev.silt.compaction.clone;

import org.jspecify.annotations.NullMarked;
