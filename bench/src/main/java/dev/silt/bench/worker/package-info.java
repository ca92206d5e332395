/** Silt's side of the benchmarks: programs that run in a process of their own. The peers' are in interop/peers. */
@NullMarked
package dev.silt.bench.worker;

import org.jspecify.annotations.NullMarked;
