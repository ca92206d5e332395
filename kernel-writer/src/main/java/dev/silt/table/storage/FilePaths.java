package dev.silt.table.storage;

import dev.silt.columnar.files.PercentEncoding;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Converts between the URI-encoded paths in the log and the plain paths of {@link Storage}. */
public final class FilePaths {
    private static final String UNRESERVED = "/-_.~=!*'(),$&@";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private FilePaths() {}

    /** URI-encodes a path that has no scheme, as the log stores it. */
    public static String encode(String path) {
        StringBuilder encoded = new StringBuilder(path.length());
        for (byte next : path.getBytes(StandardCharsets.UTF_8)) {
            if (next > 0 && (Character.isLetterOrDigit(next) || UNRESERVED.indexOf(next) >= 0)) {
                encoded.append((char) next);
            } else {
                HEX.toHexDigits(encoded.append('%'), next);
            }
        }
        return encoded.toString();
    }

    /**
     * Decodes a path from the log once. An absolute one stays absolute, and a percent sign that starts no escape stays.
     */
    public static String decode(String path) {
        return PercentEncoding.decode(path);
    }

    public static boolean isAbsolute(String path) {
        return path.startsWith("/") || scheme(path) != null;
    }

    /** The lower-case scheme of a location such as {@code s3://lake}, or null. One letter is a drive, not a scheme. */
    static @Nullable String scheme(String location) {
        int end = location.indexOf(":/");
        if (end < 2 || !location.substring(0, end).matches("[A-Za-z][A-Za-z0-9+.-]*")) {
            return null;
        }
        return location.substring(0, end).toLowerCase(Locale.ROOT);
    }
}
