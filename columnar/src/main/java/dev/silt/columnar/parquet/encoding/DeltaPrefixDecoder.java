package dev.silt.columnar.parquet.encoding;

import java.util.Arrays;

/** Decodes DELTA_BYTE_ARRAY: each value is a prefix of the one before, and a suffix of its own. */
public final class DeltaPrefixDecoder implements BytesDecoder {
    private final PageBytes page;
    private final long[] prefixes;
    private final long[] suffixes;
    private final long expansion;
    private byte[] previous = new byte[0];
    private int next;

    public DeltaPrefixDecoder(PageBytes page, int mostValues) {
        this.page = page;
        prefixes = DeltaDecoder.readLengths(page, mostValues);
        suffixes = DeltaDecoder.readLengths(page, mostValues);
        DamagedDataException.check(prefixes.length == suffixes.length, "a page has unequal prefixes and suffixes");
        long shared = 0;
        long own = 0;
        long length = 0;
        for (int i = 0; i < prefixes.length; i++) {
            DamagedDataException.check(prefixes[i] <= length, "a prefix is longer than the value before it");
            length = prefixes[i] + suffixes[i];
            shared += prefixes[i];
            own += suffixes[i];
        }
        DamagedDataException.check(own <= page.remaining(), "a page ends before its values do");
        expansion = shared;
    }

    @Override
    public long expansion() {
        return expansion;
    }

    @Override
    public int valuesWithin(int bytes) {
        if (expansion <= bytes) {
            return Integer.MAX_VALUE;
        }
        long left = bytes;
        for (int i = next; i < prefixes.length; i++) {
            left -= prefixes[i] + suffixes[i];
            if (left < 0) {
                return i - next;
            }
        }
        return Integer.MAX_VALUE;
    }

    @Override
    public void read(DecodedBytes out, int count) {
        DamagedDataException.check(count <= prefixes.length - next, "a page has too few values");
        long shared = expansion == 0 ? 0 : DeltaDecoder.total(prefixes, next, next + count);
        long own = DeltaDecoder.total(suffixes, next, next + count);
        int from = page.take(own);
        byte[] data = out.reserve(shared + own);
        int at = out.length();
        if (expansion == 0) {
            System.arraycopy(page.data, from, data, at, (int) own);
            out.addLengths(suffixes, next, count);
            next += count;
            return;
        }
        byte[] before = previous;
        int beforeStart = 0;
        for (int i = next; i < next + count; i++) {
            int prefix = (int) prefixes[i];
            int suffix = (int) suffixes[i];
            System.arraycopy(before, beforeStart, data, at, prefix);
            System.arraycopy(page.data, from, data, at + prefix, suffix);
            before = data;
            beforeStart = at;
            from += suffix;
            at += prefix + suffix;
            out.offsets[++out.size] = at;
        }
        if (count > 0) {
            previous = Arrays.copyOfRange(data, beforeStart, at);
        }
        next += count;
    }
}
