/**
 * A table's log: its versions, checkpoints and clean-up. Delta Kernel finds and replays the files of a version and
 * resolves timestamps; only this package may import Kernel's internals.
 */
@Internal
@NullMarked
package dev.silt.table.log;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
