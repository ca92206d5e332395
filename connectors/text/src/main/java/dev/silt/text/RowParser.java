package dev.silt.text;

/** Splits a chunk into the cells of {@code rows}, the root of a tree of columns. It is used by many threads at once. */
interface RowParser {
    /** Works on the bytes. It gives up and returns false at anything unusual, and so at every fault of syntax. */
    boolean split(Chunk chunk, Cells rows);

    /** Works through the format's library, which takes all that is valid and reports the rest. */
    void parse(Chunk chunk, Cells rows);
}
