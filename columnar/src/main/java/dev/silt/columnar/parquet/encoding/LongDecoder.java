package dev.silt.columnar.parquet.encoding;

/** Decodes one page's values into the form that a {@code LongVector} holds. */
@FunctionalInterface
public interface LongDecoder {
    /** Decodes the next {@code count} values into {@code out}, starting at {@code offset}. */
    void read(long[] out, int offset, int count);
}
