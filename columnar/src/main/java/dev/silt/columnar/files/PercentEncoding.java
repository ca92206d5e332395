package dev.silt.columnar.files;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Decodes escapes such as {@code %2F} in URIs and in the names of partition folders. */
public final class PercentEncoding {
    private PercentEncoding() {}

    /**
     * Decodes each escape as a byte of UTF-8. A plus sign, and a percent sign that starts no escape, are left as they
     * are.
     */
    public static String decode(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = 0;
        int next = 0;
        while (next < bytes.length) {
            if (bytes[next] == '%'
                    && next + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[next + 1])
                    && HexFormat.isHexDigit(bytes[next + 2])) {
                bytes[length++] =
                        (byte) (HexFormat.fromHexDigit(bytes[next + 1]) << 4 | HexFormat.fromHexDigit(bytes[next + 2]));
                next += 3;
            } else {
                bytes[length++] = bytes[next++];
            }
        }
        return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }
}
