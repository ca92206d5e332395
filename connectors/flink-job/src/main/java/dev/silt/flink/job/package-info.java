/** The programs of the jar for {@code flink run}: {@link dev.silt.flink.job.OptimizeJob} and an example of the sink. */
@NullMarked
package dev.silt.flink.job;

import org.jspecify.annotations.NullMarked;
