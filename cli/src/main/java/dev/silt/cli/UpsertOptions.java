package dev.silt.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --sequence-by} and {@code --delete-when} options, which {@code merge} and {@code ingest} share. */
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
