/** What the sink and the batch job share: reaching a table from a task, and running steps that send each other bytes. */
@Internal
@NullMarked
package dev.silt.flink.runtime;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
