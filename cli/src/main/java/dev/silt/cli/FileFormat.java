package dev.silt.cli;

import dev.silt.text.TextFormat;
import java.util.Locale;
import java.util.Optional;

/** The values of {@code --format}, for input and output. {@code TABLE} is aligned text, and only for output. */
enum FileFormat {
    TABLE,
    CSV,
    JSON,
    JSONL,
    PARQUET,
    /** Only for input. */
    AVRO;

    static Optional<FileFormat> ofFileName(String name) {
        if (name.toLowerCase(Locale.ROOT).matches("(?s).*\\.(parquet|parq|pq)")) {
            return Optional.of(PARQUET);
        }
        if (name.toLowerCase(Locale.ROOT).endsWith(".avro")) {
            return Optional.of(AVRO);
        }
        return TextFormat.ofFileName(name).map(format -> format == TextFormat.CSV ? CSV : JSONL);
    }
}
