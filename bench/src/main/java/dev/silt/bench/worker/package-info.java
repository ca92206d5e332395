/** Silt's and DuckDB's sides of the benchmarks, each run in a process of its own. The others are in interop/peers. */
@NullMarked
package dev.silt.bench.worker;

import org.jspecify.annotations.NullMarked;
