package dev.silt.text;

import dev.silt.columnar.vector.Batch;

/** Whole records from one file. */
record Chunk(String file, RowParser syntax, String text, long firstLine, int lineBreaks) {
    /** The place of a line of this chunk, counted from 0. */
    String place(long line) {
        return place(file, firstLine + line);
    }

    static String place(String file, long line) {
        return file + " line " + line;
    }

    /** An origin for rows that start on the given lines of this chunk. It does not keep the text alive. */
    Batch.Origin origin(int[] lines) {
        String name = file;
        long first = firstLine;
        return row -> place(name, first + lines[row]);
    }

    Chunk withText(String newText) {
        return new Chunk(file, syntax, newText, firstLine, lineBreaks);
    }

    /** The character that ends lines in this text: a carriage return only where there is no line feed. */
    static char lineEnd(String text) {
        return text.indexOf('\n') < 0 ? '\r' : '\n';
    }

    static int lineBreaks(String text, int end) {
        char lineEnd = lineEnd(text);
        int count = 0;
        for (int at = text.indexOf(lineEnd); at >= 0 && at < end; at = text.indexOf(lineEnd, at + 1)) {
            count++;
        }
        return count;
    }
}
