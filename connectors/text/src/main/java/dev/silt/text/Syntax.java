package dev.silt.text;

/** How the records of one file are written. It is used by many threads at once. */
sealed interface Syntax extends RowParser permits CsvSyntax, JsonSyntax {
    /** Where the last whole record ends among the bytes that have been read into the chunk; 0 if none does. */
    int cut(Chunk chunk);
}
