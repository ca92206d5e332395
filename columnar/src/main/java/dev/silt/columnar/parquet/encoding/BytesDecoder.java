package dev.silt.columnar.parquet.encoding;

/** Decodes one page's values into the form that a {@code BytesVector} holds. */
@FunctionalInterface
public interface BytesDecoder {
    /** Appends {@code count} values to {@code out}, which must already have room for their offsets. */
    void read(DecodedBytes out, int count);

    /**
     * Returns how many of the next {@code most} values fit in {@code bytes} once decoded. The default returns
     * {@code most}, which suits decoders whose output is limited by the size of a page that is already in memory.
     */
    default int valuesWithin(int most, int bytes) {
        return most;
    }

    /** Returns the length of the next value, or 0 if this decoder cannot tell without decoding it. */
    default long nextLength() {
        return 0;
    }

    /** Returns how many bytes decoding adds to the page's size, as DELTA_BYTE_ARRAY's shared prefixes do. */
    default long expansion() {
        return 0;
    }
}
