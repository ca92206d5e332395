package dev.silt.table.ingest;

import java.util.Locale;

/** What a table can store of a Kafka record besides its value. The types are those of Spark's Kafka source. */
public enum MetadataColumn {
    /** A BINARY, or UTF-8 text if the table has the column as a STRING. */
    KEY,
    /** An {@code ARRAY<STRUCT<key: STRING, value: BINARY>>}, in the record's order. */
    HEADERS,
    /** A STRING. */
    TOPIC,
    /** An INT. */
    PARTITION,
    /** A BIGINT. */
    OFFSET,
    /** A TIMESTAMP, which is null if the record has none. */
    TIMESTAMP;

    /** The name of the column unless another is given, such as {@code _kafka_offset}. */
    public String defaultName() {
        return "_kafka_" + name().toLowerCase(Locale.ROOT);
    }
}
