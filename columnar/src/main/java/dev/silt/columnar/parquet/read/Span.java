package dev.silt.columnar.parquet.read;

/** A buffered range of a file. The byte at file offset {@code position} is {@code data[offset]}. */
record Span(long position, byte[] data, int offset, int length) {
    static final Span EMPTY = new Span(0, new byte[0], 0, 0);

    long end() {
        return position + length;
    }

    boolean holds(long from, long count) {
        return from >= position && from + count <= end();
    }

    Span part(long from, int count) {
        return new Span(from, data, offset + (int) (from - position), count);
    }
}
