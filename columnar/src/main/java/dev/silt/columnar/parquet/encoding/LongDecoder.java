package dev.silt.columnar.parquet.encoding;

/** Decodes one page's values into the form that a {@code LongVector} holds. */
@FunctionalInterface
public interface LongDecoder {
    void read(long[] out, int offset, int count);
}
