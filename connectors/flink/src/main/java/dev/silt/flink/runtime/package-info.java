/**
 * What the sink and the batch job share: opening a table from a task, and running steps that send each other bytes.
 * Start at {@link dev.silt.flink.runtime.Step}.
 */
@Internal
@NullMarked
package dev.silt.flink.runtime;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
