/** What Silt tells a service about its own work, for metrics and health checks. */
@NullMarked
package dev.silt.table.metrics;

import org.jspecify.annotations.NullMarked;
