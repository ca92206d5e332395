/**
 * Reports on commits, scans, checkpoints, compactions and appenders, for metrics and health checks. Start at
 * {@link dev.silt.table.metrics.MetricsListener}.
 */
@NullMarked
package dev.silt.table.metrics;

import org.jspecify.annotations.NullMarked;
