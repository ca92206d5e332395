/** JSON messages from a Kafka topic into a table, exactly once. Start at {@link dev.silt.kafka.KafkaIngest}. */
@NullMarked
package dev.silt.kafka;

import org.jspecify.annotations.NullMarked;
