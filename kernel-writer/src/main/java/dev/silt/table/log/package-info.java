/**
 * A table's log: its versions, checksums, checkpoints and clean-up, and the checks that verify runs on them.
 *
 * <p>Start at {@code TableLog}, which finds versions, and {@code TableState}, which is one version. {@code Replay}
 * streams a version's actions, {@code CheckpointWriter} writes checkpoints, and {@code Features} lists the supported
 * table features. Delta Kernel finds the files of a version and resolves timestamps; only this package may import
 * Kernel's internals.
 */
@Internal
@NullMarked
package dev.silt.table.log;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
