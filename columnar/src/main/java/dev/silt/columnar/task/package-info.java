/**
 * Parallel work and cancellation inside one operation. Start at {@code Workers}, which runs the tasks, and
 * {@code Resources}, which bundles it with the memory budget and the spill folder.
 */
@Internal
@NullMarked
package dev.silt.columnar.task;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
