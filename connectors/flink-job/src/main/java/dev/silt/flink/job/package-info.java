/** The programs of the jar for {@code flink run}. */
@NullMarked
package dev.silt.flink.job;

import org.jspecify.annotations.NullMarked;
