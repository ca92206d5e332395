package dev.silt.table.deletes;

import java.nio.ByteBuffer;

/** ZeroMQ's base-85 text, in which the log holds inline deletion vectors and the names of their files. */
final class Z85 {
    private static final String DIGITS =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    private Z85() {}

    /** Five characters for each four bytes. */
    static String encode(ByteBuffer bytes) {
        char[] text = new char[bytes.remaining() / 4 * 5];
        for (int start = 0; start < text.length; start += 5) {
            long word = Integer.toUnsignedLong(bytes.getInt());
            for (int i = start + 4; i >= start; i--, word /= 85) {
                text[i] = DIGITS.charAt((int) (word % 85));
            }
        }
        return new String(text);
    }

    /** Four bytes for each five characters. Throws {@link IllegalArgumentException} for other text. */
    static ByteBuffer decode(String text) {
        if (text.length() % 5 != 0) {
            throw new IllegalArgumentException("its text is cut short");
        }
        ByteBuffer bytes = ByteBuffer.allocate(text.length() / 5 * 4);
        for (int start = 0; start < text.length(); start += 5) {
            int word = 0;
            for (int i = start; i < start + 5; i++) {
                int digit = DIGITS.indexOf(text.charAt(i));
                if (digit < 0) {
                    throw new IllegalArgumentException("its text is not base 85");
                }
                word = word * 85 + digit;
            }
            bytes.putInt(word);
        }
        return bytes.flip();
    }
}
