/** Mirrors a database's table from Debezium's change events, and converts the types of Kafka Connect that they use. */
@Internal
@NullMarked
package dev.silt.debezium;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
