/** What is timed. A new job is an entry in {@link dev.silt.bench.job.Jobs} and a request in each engine's worker. */
@NullMarked
package dev.silt.bench.job;

import org.jspecify.annotations.NullMarked;
