package dev.silt.text;

import java.nio.charset.StandardCharsets;

/**
 * Packs an unconverted value into a {@code long}: a tag for its kind, and the start and length of its bytes in the
 * {@link Chunk}. A parser can so record a value without allocating.
 */
final class Cell {
    static final int NULL = 0;

    /** A CSV field, or a JSON number or boolean. */
    static final int BARE = 1;

    /** A JSON string. It is parsed as a number or boolean only if the table's column has that type. */
    static final int STRING = 2;

    /** A row or JSON object. It has no text. For a row, the start holds its line number within the chunk. */
    static final int OBJECT = 3;

    /** An array or map. It has no text, and the start holds the index after its last element. */
    static final int ARRAY = 4;

    /** A JSON value that is already encoded as a variant. Its bytes are not text. */
    static final int VARIANT = 5;

    private static final int TAG_SHIFT = 61;
    private static final int LENGTH_MASK = (1 << 29) - 1;

    private Cell() {}

    static long of(int tag, int start, int length) {
        return (long) tag << TAG_SHIFT | (long) length << Integer.SIZE | start;
    }

    /** An unquoted CSV field, which is null if it is empty. */
    static long bareOrNull(int start, int length) {
        return of(-length >>> 31, start, length);
    }

    static int tag(long cell) {
        return (int) (cell >>> TAG_SHIFT);
    }

    static int start(long cell) {
        return (int) cell;
    }

    static int length(long cell) {
        return (int) (cell >>> Integer.SIZE) & LENGTH_MASK;
    }

    static int end(long cell) {
        return start(cell) + length(cell);
    }

    static String text(long cell, byte[] text) {
        return new String(text, start(cell), length(cell), StandardCharsets.UTF_8);
    }
}
