/**
 * Mirrors a database table from Debezium's change events, and converts Kafka Connect's types. Start at
 * {@link dev.silt.debezium.DebeziumFormat}, which turns events into rows, and {@code SourcePosition}, which orders them.
 */
@Internal
@NullMarked
package dev.silt.debezium;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
