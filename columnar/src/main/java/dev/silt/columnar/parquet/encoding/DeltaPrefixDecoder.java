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
    public int valuesWithin(int most, int bytes) {
        if (expansion <= bytes && !page.isStreamed()) {
            return most;
        }
        long left = bytes;
        for (int i = next; i < prefixes.length && i - next < most; i++) {
            left -= prefixes[i] + suffixes[i];
            if (left < 0) {
                return i - next;
            }
        }
        return most;
    }

    @Override
    public long nextLength() {
        return next < prefixes.length ? prefixes[next] + suffixes[next] : 0;
    }

    @Override
    public void read(DecodedBytes out, int count) {
        DamagedDataException.check(count <= prefixes.length - next, "a page has too few values");
        long shared = expansion == 0 ? 0 : DeltaDecoder.total(prefixes, next, next + count);
        long own = DeltaDecoder.total(suffixes, next, next + count);

        byte[] data = out.reserve(shared + own);
        int at = out.length();
        if (expansion == 0) {
            page.read(data, at, (int) own);
            out.addLengths(suffixes, next, count);
            next += count;
            return;
        }
        // Read the suffixes into the end of the reserved space, then move each down to follow its prefix.
        int from = at + (int) shared;
        page.read(data, from, (int) own);
        byte[] before = previous;
        int beforeStart = 0;
        for (int i = next; i < next + count; i++) {
            int prefix = (int) prefixes[i];
            int suffix = (int) suffixes[i];
            System.arraycopy(before, beforeStart, data, at, prefix);
            System.arraycopy(data, from, data, at + prefix, suffix);
            before = data;
            beforeStart = at;
            from += suffix;
            at += prefix + suffix;
            out.offsets[++out.size] = at;
        }
        next += count;
        if (count > 0 && next < prefixes.length) {
            previous = Arrays.copyOfRange(data, beforeStart, beforeStart + (int) prefixes[next]);
        }
    }
}
