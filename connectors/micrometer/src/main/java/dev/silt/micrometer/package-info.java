/** Silt's metrics as Micrometer meters. Start at {@link dev.silt.micrometer.MicrometerMetrics}. */
@NullMarked
package dev.silt.micrometer;

import org.jspecify.annotations.NullMarked;
