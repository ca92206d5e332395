package dev.silt.text;

/** How the records of one file are written. It is used by many threads at once. */
sealed interface Syntax extends RowParser permits CsvSyntax, JsonSyntax {
    /** Where the first record starts in the file's text. */
    int start();

    /** Where the last whole record ends in text that starts with a record and has more to follow; 0 if none does. */
    int cut(char[] text, int length);
}
