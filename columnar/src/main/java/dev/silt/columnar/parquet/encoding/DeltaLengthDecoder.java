package dev.silt.columnar.parquet.encoding;

/** Decodes DELTA_LENGTH_BYTE_ARRAY, whose bytes lie together and move in one copy. */
public final class DeltaLengthDecoder implements BytesDecoder {
    private final PageBytes page;
    private final long[] lengths;
    private int next;

    public DeltaLengthDecoder(PageBytes page, int mostValues) {
        this.page = page;
        this.lengths = DeltaDecoder.readLengths(page, mostValues);
    }

    @Override
    public void read(DecodedBytes out, int count) {
        DamagedDataException.check(count <= lengths.length - next, "a page has too few values");
        long bytes = DeltaDecoder.total(lengths, next, next + count);
        int from = page.take(bytes);
        System.arraycopy(page.data, from, out.reserve(bytes), out.length(), (int) bytes);
        out.addLengths(lengths, next, count);
        next += count;
    }
}
