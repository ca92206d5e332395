package dev.silt.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import picocli.CommandLine.Option;

/** The {@code --mask} option, which adds column masks to a table. */
final class MaskOption {
    @Option(
            names = "--mask",
            order = 40,
            paramLabel = "COLUMN=KIND",
            description = "Mask a column from now on: hash (with SILT_MASK_KEY), null, redact, last4, email, month,"
                    + " year, or SQL. It can be repeated.")
    List<String> masks = new ArrayList<>();

    void applyTo(BiConsumer<String, String> builder) {
        for (String mask : masks) {
            String[] parts = mask.split("=", 2);
            Subcommand.require(
                    parts.length == 2 && !parts[0].isBlank() && !parts[1].isBlank(),
                    "--mask takes a column and a kind, as in --mask email=hash.");
            builder.accept(parts[0].strip(), parts[1].strip());
        }
    }
}
