package dev.silt.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A family of parsers. */
enum Target {
    PARQUET,
    LOG,
    VECTORS,
    CSV,
    JSON,
    EXPRESSIONS,
    STATEMENTS;

    static Target named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The same samples on every call with the same folder, in which a target may keep files. */
    List<Sample> samples(Path folder) throws IOException {
        return switch (this) {
            case PARQUET -> ParquetSamples.all(folder);
            case LOG -> TokenEdits.addedTo(LogSamples.all(folder), LogSamples.WORDS);
            case VECTORS -> DeletionVectorSamples.all();
            case CSV -> TokenEdits.addedTo(TextSamples.csv(), TextSamples.WORDS);
            case JSON -> TokenEdits.addedTo(TextSamples.json(), TextSamples.WORDS);
            case EXPRESSIONS -> TokenEdits.addedTo(ExpressionSamples.all(), ExpressionSamples.WORDS);
            case STATEMENTS -> TokenEdits.addedTo(StatementSamples.all(folder), ExpressionSamples.WORDS);
        };
    }
}
