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
        int[] offsets = out.offsets;
        int first = out.size + 1;
        int start = out.length();
        long end = start;
        for (int i = 0; i < count; i++) {
            end += lengths[next + i];
            offsets[first + i] = (int) end;
        }
        int from = page.take(end - start);
        System.arraycopy(page.data, from, out.reserve(end - start), start, (int) end - start);
        out.size += count;
        next += count;
    }
}
