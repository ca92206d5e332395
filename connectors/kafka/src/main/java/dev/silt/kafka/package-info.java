/**
 * Stores the messages of Kafka topics in tables, exactly once: JSON, Avro, Debezium's events or a format of your own.
 * Start at {@link dev.silt.kafka.KafkaIngest}.
 */
@NullMarked
package dev.silt.kafka;

import org.jspecify.annotations.NullMarked;
