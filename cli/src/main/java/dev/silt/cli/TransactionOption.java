package dev.silt.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import picocli.CommandLine.Option;

/** The {@code --txn} option, which makes a write idempotent through an application id and version. */
final class TransactionOption {
    @Option(
            names = "--txn",
            order = 40,
            paramLabel = "APP:VERSION",
            description = "Do nothing if the application has committed this version. It can be repeated.")
    List<String> texts = new ArrayList<>();

    static String skipped(long version) {
        return "Skipped: the table has this application version already. It is at version " + version + ".";
    }

    /** Passes on each application id and version. */
    void applyTo(ObjLongConsumer<String> builder) {
        for (String text : texts) {
            Subcommand.require(
                    text.matches(".+:\\d{1,18}"), "--txn is an application id and a version, as in loader:7.");
            int colon = text.lastIndexOf(':');
            builder.accept(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
        }
    }
}
