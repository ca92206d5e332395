package dev.silt.columnar.compute;

/** Validates UTF-8 and steps through it by character, without decoding it. */
public final class Utf8 {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    /** Whether all values are valid: they are if their bytes are as one text, and none starts inside a character. */
    public static boolean areValid(byte[] data, int[] offsets, int size) {
        int end = offsets[size];
        int firstWide = skipAscii(data, offsets[0], end);
        for (int i = 0; firstWide < end && i < size; i++) {
            if (offsets[i] < end && isContinuation(data[offsets[i]])) {
                return false;
            }
        }
        return isValid(data, firstWide, end);
    }

    public static boolean isValid(byte[] data, int start, int end) {
        int at = start;
        while (at < end) {
            int lead = data[at] & 0xFF;
            if (lead < 0x80) {
                at = skipAscii(data, at, end);
                continue;
            }
            int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
            if (lead < 0xC2 || lead > 0xF4 || length > end - at) {
                return false;
            }
            // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
            int second = data[at + 1] & 0xFF;
            if (second < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)
                    || second > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)
                    || (length > 2 && !isContinuation(data[at + 2]))
                    || (length > 3 && !isContinuation(data[at + 3]))) {
                return false;
            }
            at += length;
        }
        return true;
    }

    /** Where the character after the one at {@code at} starts. */
    public static int next(byte[] text, int at, int end) {
        int next = at + 1;
        while (next < end && isContinuation(text[next])) {
            next++;
        }
        return next;
    }

    /** Where the text goes on after so many characters, or {@code end}. */
    public static int skip(byte[] text, int start, int end, long characters) {
        int at = start;
        for (long left = characters; left > 0 && at < end; left--) {
            at = next(text, at, end);
        }
        return at;
    }

    public static int length(byte[] text, int start, int end) {
        int length = 0;
        for (int at = start; at < end; at++) {
            length += isContinuation(text[at]) ? 0 : 1;
        }
        return length;
    }

    private static int skipAscii(byte[] data, int start, int end) {
        int at = start;
        while (at <= end - Long.BYTES && (Words.get(data, at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        while (at < end && data[at] >= 0) {
            at++;
        }
        return at;
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }
}
