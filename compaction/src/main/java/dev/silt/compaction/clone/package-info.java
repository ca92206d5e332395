/** Copies a table to another folder or store, and keeps the copy up to date. */
@NullMarked
package dev.silt.compaction.clone;

import org.jspecify.annotations.NullMarked;
