package dev.silt.table.ingest;

/** What becomes of a message's field, at any depth, that the table lacks. A field that is null is always left out. */
public enum NewFields {
    /** It becomes a nullable column, in the commit of its first rows. */
    ADD,
    /** The message is stored without it. */
    IGNORE,
    /** The message is treated as bad: it becomes a dead letter, or stops ingestion if there is nowhere to put it. */
    REJECT
}
