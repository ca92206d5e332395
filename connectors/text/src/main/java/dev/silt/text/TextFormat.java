package dev.silt.text;

import java.util.Optional;

/** The kinds of text that Silt reads and writes. */
public enum TextFormat {
    /** Delimited text with a header row. */
    CSV,
    /** Read: objects one after another, as in JSON Lines, or an array of objects. Written: JSON Lines. */
    JSON;

    /**
     * Returns the format for a file's extension, ignoring letter case and a final {@code .gz} or {@code .zst}. It is
     * CSV for {@code .csv} and {@code .tsv}, JSON for {@code .json}, {@code .jsonl} and {@code .ndjson}, and otherwise
     * empty.
     */
    public static Optional<TextFormat> ofFileName(String name) {
        return switch (Decoding.extension(name)) {
            case "csv", "tsv" -> Optional.of(CSV);
            case "json", "jsonl", "ndjson" -> Optional.of(JSON);
            default -> Optional.empty();
        };
    }
}
