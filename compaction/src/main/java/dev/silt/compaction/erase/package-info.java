/** Deletes rows and every trace of them in a table's folder. Start from {@link dev.silt.compaction.erase.Erasure}. */
@NullMarked
package dev.silt.compaction.erase;

import org.jspecify.annotations.NullMarked;
