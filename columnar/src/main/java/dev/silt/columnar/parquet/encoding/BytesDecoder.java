package dev.silt.columnar.parquet.encoding;

/** Decodes one page's values into the form that a {@code BytesVector} holds. */
@FunctionalInterface
public interface BytesDecoder {
    /** Appends values to {@code out}, which has room for their offsets. */
    void read(DecodedBytes out, int count);

    /** How many of the next values fit in this many bytes, where they may be far larger than their page. */
    default int valuesWithin(int bytes) {
        return Integer.MAX_VALUE;
    }

    /** The bytes by which the page's values outgrow the page. */
    default long expansion() {
        return 0;
    }
}
