package dev.silt.text;

import dev.silt.columnar.compute.Digits;
import dev.silt.columnar.compute.Words;
import java.util.HexFormat;

/**
 * Finds where a JSON token ends, in text that is terminated by a zero byte. A result of -1 means that the text may be
 * invalid, and the caller falls back on Jackson.
 */
final class JsonValues {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private JsonValues() {}

    /** Skips white space. It stops at a lone carriage return, so that Jackson takes over and counts that as a line. */
    static int afterSpace(byte[] json, int from) {
        int at = from;
        while (json[at] == ' ' || json[at] == '\n' || json[at] == '\t' || (json[at] == '\r' && json[at + 1] == '\n')) {
            at++;
        }
        return at;
    }

    /** The first quote, backslash or control character. */
    static int afterPlainText(byte[] json, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long word = Words.get(json, at);
            long found =
                    ((word ^ '"' * ONES) - ONES | (word ^ '\\' * ONES) - ONES | word - ' ' * ONES) & ~word & HIGH_BITS;
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
    }

    /** The place after the closing quote of the string that goes on at {@code from}. Its escapes are not checked. */
    static int afterString(byte[] json, int from) {
        int at = afterPlainText(json, from);
        while (json[at] == '\\' && json[at + 1] != 0) {
            at = afterPlainText(json, at + 2);
        }
        return json[at] == '"' ? at + 1 : -1;
    }

    static int afterNumber(byte[] json, int from) {
        int first = from + ((((json[from] & 0xff) ^ '-') - 1) >>> 31);
        int end = afterDigits(json, first);
        if (end == first || (((json[first] & 0xff) ^ '0') | (end - first - 2) >>> 31) == 0) {
            return -1;
        }
        if (json[end] == '.') {
            first = end + 1;
            end = afterDigits(json, first);
        }
        if (end > first && (json[end] | ' ') == 'e') {
            first = json[end + 1] == '-' || json[end + 1] == '+' ? end + 2 : end + 1;
            end = afterDigits(json, first);
        }
        return end > first ? end : -1;
    }

    /**
     * Appends a string's unescaped content to the chunk and returns its cell, or {@link Cell#NULL} for a bad escape.
     */
    static long unescape(Chunk chunk, int start, int end) {
        chunk.reserve(end - start);
        byte[] json = chunk.text;
        int copy = chunk.used;
        int at = start;
        while (true) {
            int escape = afterPlainText(json, at);
            chunk.append(json, at, escape);
            if (escape == end) {
                return Cell.of(Cell.STRING, copy, chunk.used - copy);
            }
            int c = escaped(json, escape);
            at = escape + (json[escape + 1] == 'u' ? 6 : 2);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                char low = (char) (json[at] == '\\' ? escaped(json, at) : 0);
                c = Character.isSurrogatePair((char) c, low) ? Character.toCodePoint((char) c, low) : -1;
                at += 6;
            }
            if (c < 0) {
                return Cell.NULL;
            }
            chunk.appendCodePoint(c);
        }
    }

    /** The character that the escape stands for, or -1. */
    private static int escaped(byte[] json, int backslash) {
        if (json[backslash + 1] != 'u') {
            int known = ESCAPES.indexOf(json[backslash + 1]);
            return known < 0 ? -1 : ESCAPED.charAt(known);
        }
        int c = 0;
        for (int at = backslash + 2; at < backslash + 6; at++) {
            if (!HexFormat.isHexDigit(json[at] & 0xff)) {
                return -1;
            }
            c = c << 4 | HexFormat.fromHexDigit(json[at]);
        }
        return c;
    }

    private static int afterDigits(byte[] json, int from) {
        for (int at = from; ; at += Long.BYTES) {
            int digits = Digits.leading(Words.get(json, at));
            if (digits < Long.BYTES) {
                return at + digits;
            }
        }
    }
}
