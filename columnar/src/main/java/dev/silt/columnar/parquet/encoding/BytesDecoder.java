package dev.silt.columnar.parquet.encoding;

/** Decodes one page's values into the form that a {@code BytesVector} holds. */
@FunctionalInterface
public interface BytesDecoder {
    /** Appends values to {@code out}, which has room for their offsets. */
    void read(DecodedBytes out, int count);

    /** How many of the next {@code most} values fit in this many bytes, where the page's size does not bound them. */
    default int valuesWithin(int most, int bytes) {
        return most;
    }

    /** The length of the next value, where the page's size does not bound it, and otherwise 0. */
    default long nextLength() {
        return 0;
    }

    /** The bytes by which the page's values outgrow the page. */
    default long expansion() {
        return 0;
    }
}
