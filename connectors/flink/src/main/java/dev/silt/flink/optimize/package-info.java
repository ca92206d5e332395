/** Runs compaction and Z-order as a Flink batch job. Start at {@link dev.silt.flink.optimize.DistributedOptimize}. */
@NullMarked
package dev.silt.flink.optimize;

import org.jspecify.annotations.NullMarked;
