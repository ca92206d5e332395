package dev.silt.columnar.parquet.read;

/** Bytes of a file that are in memory: those from {@code position} are in {@code data} from {@code offset}. */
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
