/** A sink for Kafka Connect. Its settings are its API. */
@NullMarked
package dev.silt.connect;

import org.jspecify.annotations.NullMarked;
