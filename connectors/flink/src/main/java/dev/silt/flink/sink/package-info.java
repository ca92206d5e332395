/** Appends a Flink stream to a table, exactly once. Start at {@link dev.silt.flink.sink.DeltaSink}. */
@NullMarked
package dev.silt.flink.sink;

import org.jspecify.annotations.NullMarked;
