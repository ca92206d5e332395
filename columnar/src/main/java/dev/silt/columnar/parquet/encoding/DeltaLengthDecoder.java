package dev.silt.columnar.parquet.encoding;

/** Decodes DELTA_LENGTH_BYTE_ARRAY. Its values are contiguous, so one copy moves many of them. */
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
        DamagedDataException.check(bytes <= page.remaining(), PageBytes.ENDS_EARLY);
        page.read(out.reserve(bytes), out.length(), (int) bytes);
        out.addLengths(lengths, next, count);
        next += count;
    }

    @Override
    public int valuesWithin(int most, int bytes) {
        if (page.remaining() <= bytes) {
            return most;
        }
        long left = bytes;
        for (int i = next; i < lengths.length && i - next < most; i++) {
            left -= lengths[i];
            if (left < 0) {
                return i - next;
            }
        }
        return most;
    }

    @Override
    public long nextLength() {
        return next < lengths.length ? lengths[next] : 0;
    }
}
