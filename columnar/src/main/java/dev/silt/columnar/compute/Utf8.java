package dev.silt.columnar.compute;

/** Validates UTF-8 and steps through it by character, without decoding it. */
public final class Utf8 {
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** The number of bytes that the automaton consumes before it tries the ASCII fast path again. */
    private static final int STRETCH = 256;

    // The states of an automaton that accepts UTF-8. Each is the position of its six bits in a row of TRANSITIONS.
    private static final int INVALID = 0;
    private static final int WHOLE = 6;
    private static final int ONE_MORE = 12;
    private static final int TWO_MORE = 18;
    private static final int THREE_MORE = 24;
    private static final int AFTER_E0 = 30;
    private static final int AFTER_ED = 36;
    private static final int AFTER_F0 = 42;
    private static final int AFTER_F4 = 48;
    private static final int STATE_MASK = 63;

    /** For each byte, the next state from every state. A step is then one shift, with no branch to mispredict. */
    private static final long[] TRANSITIONS = new long[256];

    static {
        allow(WHOLE, 0x00, 0x7F, WHOLE);
        allow(WHOLE, 0xC2, 0xDF, ONE_MORE);
        allow(WHOLE, 0xE1, 0xEC, TWO_MORE);
        allow(WHOLE, 0xEE, 0xEF, TWO_MORE);
        allow(WHOLE, 0xF1, 0xF3, THREE_MORE);
        allow(ONE_MORE, 0x80, 0xBF, WHOLE);
        allow(TWO_MORE, 0x80, 0xBF, ONE_MORE);
        allow(THREE_MORE, 0x80, 0xBF, TWO_MORE);
        // After these four, the second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
        allow(WHOLE, 0xE0, 0xE0, AFTER_E0);
        allow(AFTER_E0, 0xA0, 0xBF, ONE_MORE);
        allow(WHOLE, 0xED, 0xED, AFTER_ED);
        allow(AFTER_ED, 0x80, 0x9F, ONE_MORE);
        allow(WHOLE, 0xF0, 0xF0, AFTER_F0);
        allow(AFTER_F0, 0x90, 0xBF, TWO_MORE);
        allow(WHOLE, 0xF4, 0xF4, AFTER_F4);
        allow(AFTER_F4, 0x80, 0x8F, TWO_MORE);
    }

    private Utf8() {}

    private static void allow(int state, int lowest, int highest, int next) {
        for (int value = lowest; value <= highest; value++) {
            TRANSITIONS[value] |= (long) next << state;
        }
    }

    /**
     * Returns whether all values are valid UTF-8. They are if their concatenation is, and none starts mid-character.
     */
    public static boolean areValid(byte[] data, int[] offsets, int size) {
        int end = offsets[size];
        int firstWide = skipAscii(data, offsets[0], end);
        return firstWide == end || (startCharacters(data, offsets, size) && isValid(data, firstWide, end));
    }

    private static boolean startCharacters(byte[] data, int[] offsets, int size) {
        for (int i = 0; i < size && offsets[i] < offsets[size]; i++) {
            if (isContinuation(data[offsets[i]])) {
                return false;
            }
        }
        return true;
    }

    public static boolean isValid(byte[] data, int start, int end) {
        int state = WHOLE;
        for (int at = skipAscii(data, start, end); at < end && state != INVALID; ) {
            int stop = at + Math.min(STRETCH, end - at);
            state = run(state, data, at, stop);
            at = state == WHOLE ? skipAscii(data, stop, end) : stop;
        }
        return state == WHOLE;
    }

    private static int run(int first, byte[] data, int from, int to) {
        long[] transitions = TRANSITIONS;
        long state = first;
        for (int at = from; at < to; at++) {
            state = transitions[data[at] & 0xFF] >>> (int) state;
        }
        return (int) state & STATE_MASK;
    }

    /** Where the character after the one at {@code at} starts. */
    public static int next(byte[] text, int at, int end) {
        int next = at + 1;
        while (next < end && isContinuation(text[next])) {
            next++;
        }
        return next;
    }

    /** Returns the offset after this many characters, or {@code end} if there are fewer. */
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
