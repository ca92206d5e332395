package dev.silt.columnar.parquet.encoding;

/** Decodes PLAIN byte arrays from a streamed page. Each length is known, and checked, before its value is read. */
final class StreamedPlainDecoder implements BytesDecoder {
    private static final int LOOK_AHEAD_BYTES = 1 << 20;

    private final PageBytes page;

    StreamedPlainDecoder(PageBytes page) {
        this.page = page;
    }

    @Override
    public void read(DecodedBytes out, int count) {
        for (int i = 0; i < count; i++) {
            int length = page.readInt();
            DamagedDataException.check(length >= 0 && length <= page.remaining(), PageBytes.ENDS_EARLY);
            int at = out.length();
            page.read(out.reserve(length), at, length);
            out.offsets[++out.size] = at + length;
        }
    }

    @Override
    public int valuesWithin(int most, int bytes) {
        int held = Math.min(bytes, page.lookAhead(LOOK_AHEAD_BYTES));
        if (held == page.remaining()) {
            return most;
        }
        int start = page.take(0);
        int count = 0;
        for (long at = 0; count < most && at + Integer.BYTES <= held; count++) {
            at += Integer.BYTES + Integer.toUnsignedLong(PageBytes.intAt(page.data, start + (int) at));
            if (at > held) {
                break;
            }
        }
        return count;
    }

    @Override
    public long nextLength() {
        return page.lookAhead(Integer.BYTES) < Integer.BYTES ? 0 : PageBytes.intAt(page.data, page.take(0));
    }
}
