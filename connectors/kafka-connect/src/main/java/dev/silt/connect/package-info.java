/**
 * A sink for Kafka Connect. Users only configure it: {@code SinkSettings} defines the settings, and
 * {@link dev.silt.connect.SiltSinkTask} does the work.
 */
@NullMarked
package dev.silt.connect;

import org.jspecify.annotations.NullMarked;
