package dev.silt.columnar.parquet.read;

/** A buffered range of a file. The byte at file offset {@code position} is {@code data[offset]}. */
record BufferedRange(long position, byte[] data, int offset, int length) {
    static final BufferedRange EMPTY = new BufferedRange(0, new byte[0], 0, 0);

    long end() {
        return position + length;
    }

    boolean holds(long from, long count) {
        return from >= position && from + count <= end();
    }

    BufferedRange part(long from, int count) {
        return new BufferedRange(from, data, offset + (int) (from - position), count);
    }
}
