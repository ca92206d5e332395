/** Times the Flink connector beside the embedded library. */
@NullMarked
package dev.silt.bench.flink;

import org.jspecify.annotations.NullMarked;
