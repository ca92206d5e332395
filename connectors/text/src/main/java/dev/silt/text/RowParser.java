package dev.silt.text;

/** Reads whole records. It is used by many threads at once. */
interface RowParser {
    /** Splits a chunk into the cells of {@code rows}, the root of a tree of columns. */
    void parse(Chunk chunk, Cells rows);
}
