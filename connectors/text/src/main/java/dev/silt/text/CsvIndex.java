package dev.silt.text;

import dev.silt.columnar.vector.Bits;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The positions at which fields end in a chunk of CSV. They are found 64 bytes at a time: a delimiter is outside quotes
 * if an even number of quotes comes before it.
 */
final class CsvIndex {
    /** A bit for each delimiter and line break outside quotes. */
    long[] fieldEnds = new long[0];

    /** Whether {@link CsvSplitter} can use this index. If not, it is only good for finding where records end. */
    boolean isPlain;

    /** Whether any value has a quote that is written twice. */
    boolean hasDoubledQuotes;

    boolean hasQuotes;
    boolean hasReturns;

    /** The first opening quote that is not closed at the end of a value, or -1. */
    int badQuote;

    /** A bit for each quote that opens or closes a value, or is one of a pair inside it. */
    long[] quotes = new long[0];

    private long[] delimiters = new long[0];

    private long[] returns = new long[0];
    private boolean endsInQuotes;

    /** Indexes all that the chunk holds, and returns where its last whole record ends. */
    int build(Chunk chunk, CsvSyntax syntax) {
        byte[] text = chunk.text;
        int length = chunk.endsFile ? chunk.used : ByteMasks.afterLast(chunk.lineBreaks, chunk.lineBreaks, chunk.used);
        if (chunk.endsFile && length > 0 && text[length - 1] != '\n') {
            Bits.set(chunk.lineBreaks, length);
        }
        fieldEnds = ByteMasks.sized(fieldEnds, chunk.used);
        delimiters = ByteMasks.sized(delimiters, chunk.used);
        quotes = ByteMasks.sized(quotes, chunk.used);
        returns = ByteMasks.sized(returns, chunk.used);
        boolean simple = !syntax.padded() && syntax.delimiter() < 0x80;
        ByteMasks.find(text, length, simple ? syntax.delimiter() : '\n', delimiters);
        badQuote = -1;
        // If the last chunk had no quotes or carriage returns, this one probably has none. Confirming that is faster
        // than indexing them.
        if (simple && !hasQuotes && !hasReturns && !ByteMasks.hasEither(text, length, '"', '\r')) {
            takeAllAsFieldEnds(chunk.lineBreaks, length);
            isPlain = true;
            return length;
        }
        hasQuotes = ByteMasks.find(text, length, '"', quotes) > 0;
        hasReturns = ByteMasks.find(text, length, '\r', returns) > 0;
        isPlain = simple && findFieldEnds(chunk.lineBreaks, length) && !(chunk.endsFile && endsInQuotes);
        if (!isPlain) {
            dropQuotesInsideValues(text, length, syntax);
            isPlain = findFieldEnds(chunk.lineBreaks, length) && simple;
        }
        isPlain &= !hasReturns || chunk.hasLineFeeds;
        return chunk.endsFile ? length : ByteMasks.afterLast(fieldEnds, chunk.lineBreaks, length);
    }

    /** The number of records, blank ones included, that end before this byte. */
    int records(long[] lineBreaks, int end) {
        int count = 0;
        for (int word = 0; word < Bits.words(end); word++) {
            count += Long.bitCount(fieldEnds[word] & lineBreaks[word] & (word == end >>> 6 ? ~(-1L << end) : -1));
        }
        return count;
    }

    /** The offset after the first {@code count} records. The chunk must have at least that many. */
    int afterRecords(long[] lineBreaks, int count) {
        int left = count;
        for (int word = 0; ; word++) {
            for (long ends = fieldEnds[word] & lineBreaks[word]; ends != 0; ends &= ends - 1) {
                if (--left == 0) {
                    return word * Long.SIZE + Long.numberOfTrailingZeros(ends) + 1;
                }
            }
        }
    }

    private void takeAllAsFieldEnds(long[] lineBreaks, int length) {
        for (int word = 0; word <= length / Long.SIZE; word++) {
            fieldEnds[word] = delimiters[word] | lineBreaks[word];
        }
    }

    /**
     * Finds the field ends on the assumption that every quote opens or closes a value. Returns false if a quote's
     * position contradicts that, or if a carriage return is not followed by a line break.
     */
    private boolean findFieldEnds(long[] lineBreaks, int length) {
        long inside = 0;
        long ends = Long.MIN_VALUE;
        long closing = 0;
        long carriage = 0;
        long wrong = 0;
        long doubled = 0;
        for (int word = 0; word <= length / Long.SIZE; word++) {
            long quote = quotes[word];
            inside = oddSoFar(quote) ^ inside >> 63;
            long afterEnd = ends >>> 63;
            long afterClosing = closing >>> 63;
            long afterReturn = carriage >>> 63;
            ends = (delimiters[word] | lineBreaks[word]) & ~inside;
            closing = quote & ~inside;
            carriage = returns[word];
            afterEnd |= ends << 1;
            afterClosing |= closing << 1;
            afterReturn |= carriage << 1;
            wrong |= (quote & inside & ~(afterEnd | afterClosing))
                    | (afterClosing & ~(ends | quote | carriage))
                    | (afterReturn & ~lineBreaks[word]);
            doubled |= quote & afterClosing;
            fieldEnds[word] = ends;
        }
        hasDoubledQuotes = doubled != 0;
        endsInQuotes = inside < 0;
        return wrong == 0;
    }

    /** Each bit of the result says whether an odd number of bits are set up to and including it. */
    private static long oddSoFar(long bits) {
        long odd = bits ^ bits << 1;
        odd ^= odd << 2;
        odd ^= odd << 4;
        odd ^= odd << 8;
        odd ^= odd << 16;
        return odd ^ odd << 32;
    }

    /**
     * Clears the bits of quotes inside unquoted values, such as inch marks. Only a field's first character opens a
     * quote.
     */
    private void dropQuotesInsideValues(byte[] text, int length, CsvSyntax syntax) {
        byte[] delimiter = String.valueOf(syntax.delimiter()).getBytes(StandardCharsets.UTF_8);
        for (int open = ByteMasks.next(quotes, 0, length); open >= 0; ) {
            int start = open;
            while (syntax.padded() && start > 0 && text[start - 1] == ' ') {
                start--;
            }
            if (start > 0 && !isLineBreak(text[start - 1]) && !has(text, start - delimiter.length, delimiter)) {
                Bits.clear(quotes, open);
                open = ByteMasks.next(quotes, open + 1, length);
                continue;
            }
            int close = ByteMasks.next(quotes, open + 1, length);
            while (close >= 0 && close + 1 < length && text[close + 1] == '"') {
                close = ByteMasks.next(quotes, close + 2, length);
            }
            int end = close + 1;
            while (syntax.padded() && end < length && text[end] == ' ') {
                end++;
            }
            boolean closed = close >= 0 && (end == length || isLineBreak(text[end]) || has(text, end, delimiter));
            badQuote = badQuote < 0 && !closed ? open : badQuote;
            open = close < 0 ? -1 : ByteMasks.next(quotes, close + 1, length);
        }
    }

    private static boolean isLineBreak(byte c) {
        return c == '\n' || c == '\r';
    }

    private static boolean has(byte[] text, int at, byte[] wanted) {
        return at >= 0 && Arrays.equals(text, at, at + wanted.length, wanted, 0, wanted.length);
    }
}
