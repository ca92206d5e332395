/** The inner loops, on one thread and without a disk. Scores are nanoseconds a row. */
@NullMarked
package dev.silt.bench.jmh;

import org.jspecify.annotations.NullMarked;
