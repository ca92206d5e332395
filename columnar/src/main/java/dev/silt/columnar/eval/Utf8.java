package dev.silt.columnar.eval;

/** Steps through UTF-8 bytes by character. */
final class Utf8 {
    private Utf8() {}

    /** Where the character after the one at {@code at} starts. */
    static int next(byte[] text, int at, int end) {
        int next = at + 1;
        while (next < end && isContinuation(text[next])) {
            next++;
        }
        return next;
    }

    /** Where the text goes on after so many characters, or {@code end}. */
    static int skip(byte[] text, int start, int end, long characters) {
        int at = start;
        for (long left = characters; left > 0 && at < end; left--) {
            at = next(text, at, end);
        }
        return at;
    }

    static int length(byte[] text, int start, int end) {
        int length = 0;
        for (int at = start; at < end; at++) {
            length += isContinuation(text[at]) ? 0 : 1;
        }
        return length;
    }

    private static boolean isContinuation(byte unit) {
        return (unit & 0xc0) == 0x80;
    }
}
