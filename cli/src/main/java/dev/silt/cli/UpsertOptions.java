package dev.silt.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What becomes of input rows that have a key. */
final class UpsertOptions {
    @Option(
            names = "--sequence-by",
            order = 10,
            paramLabel = "C",
            description = "For each key, the row with the highest value here wins.")
    @Nullable
    String sequenceBy;

    @Option(
            names = "--delete-when",
            order = 11,
            paramLabel = "SQL",
            description = "An input row that meets this deletes its key.")
    @Nullable
    String deleteWhen;
}
