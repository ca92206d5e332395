package dev.silt.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What becomes of input rows that have a key. */
final class UpsertOptions {
    String @Nullable [] sequenceBy;

    @Option(
            names = "--delete-when",
            order = 11,
            paramLabel = "SQL",
            description = "An input row that meets this deletes its key.")
    @Nullable
    String deleteWhen;

    @Option(
            names = "--sequence-by",
            order = 10,
            paramLabel = "A,B",
            description = "For each key, the row with the highest values here wins.")
    void sequenceBy(String columns) {
        sequenceBy = CommaList.split(columns).toArray(new String[0]);
    }
}
