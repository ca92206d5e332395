/** Keeps tables fast to query and small on disk. */
@NullMarked
package dev.silt.compaction;

import org.jspecify.annotations.NullMarked;
