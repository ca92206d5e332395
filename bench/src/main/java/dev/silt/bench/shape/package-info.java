/** The data that benchmarks write: the same rows on every run, made a batch at a time. */
@NullMarked
package dev.silt.bench.shape;

import org.jspecify.annotations.NullMarked;
