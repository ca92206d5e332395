package dev.silt.text;

/** Splits a chunk into the cells of {@code rows}, the root of a tree of columns. It is used by many threads at once. */
interface RowParser {
    /** The fast path, on raw bytes. It returns false at anything unusual, including every syntax error. */
    boolean split(Chunk chunk, Cells rows);

    /** The fallback, through FastCSV or Jackson. It accepts all valid input and throws for the rest. */
    void parse(Chunk chunk, Cells rows);
}
