package dev.silt.text;

import java.util.Locale;
import java.util.Optional;

/** The kinds of text that Silt reads and writes. */
public enum TextFormat {
    /** Delimited text with a header row. */
    CSV,
    /** Read: objects one after another, as in JSON Lines, or an array of objects. Written: JSON Lines. */
    JSON;

    /** The format that a file's extension stands for, before any {@code .gz}. */
    public static Optional<TextFormat> ofFileName(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        String plain = lower.endsWith(".gz") ? lower.substring(0, lower.length() - ".gz".length()) : lower;
        return switch (plain.substring(plain.lastIndexOf('.') + 1)) {
            case "csv", "tsv" -> Optional.of(CSV);
            case "json", "jsonl", "ndjson" -> Optional.of(JSON);
            default -> Optional.empty();
        };
    }
}
