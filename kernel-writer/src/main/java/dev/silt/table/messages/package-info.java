/**
 * Stores a stream of encoded messages through an appender, and sets the bad ones aside as dead letters. Kafka and
 * standard input share it. Start at {@link dev.silt.table.messages.MessageWriter}.
 */
@Internal
@NullMarked
package dev.silt.table.messages;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
