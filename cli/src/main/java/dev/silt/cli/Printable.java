package dev.silt.cli;

import java.util.HexFormat;
import org.jline.utils.WCWidth;

/** Escapes data for a terminal, so that it cannot move the cursor, start an escape sequence or reverse the text. */
final class Printable {
    private Printable() {}

    static String line(String text) {
        return escape(text, false);
    }

    /** As {@link #line}, but keeps line feeds. */
    static String lines(String text) {
        return escape(text, true);
    }

    /** The columns that printable text takes: two for an East Asian character or emoji, and none for an accent. */
    static int width(String text) {
        int width = 0;
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int c = text.codePointAt(at);
            width += c < 0x300 ? 1 : Math.max(0, WCWidth.wcwidth(c));
        }
        return width;
    }

    // The escapes are JSON's, so that JSON stays valid and means the same.
    private static String escape(String text, boolean keepLineFeeds) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
            if ((!Character.isISOControl(c) && !reorders) || (c == '\n' && keepLineFeeds)) {
                safe.append(c);
            } else {
                safe.append(
                        switch (c) {
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            default -> "\\u" + HexFormat.of().toHexDigits(c);
                        });
            }
        }
        return safe.toString();
    }
}
