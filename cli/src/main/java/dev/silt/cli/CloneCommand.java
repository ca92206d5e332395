package dev.silt.cli;

import dev.silt.compaction.clone.Clone;
import dev.silt.compaction.clone.CloneResult;
import dev.silt.compaction.health.Figures;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a {@link Clone}. */
@Command(name = "silt clone", description = "Copies a table, or brings an earlier copy up to date.")
final class CloneCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "The table to copy: a folder, a URI or a name.")
    String source = "";

    @Parameters(index = "1", paramLabel = "TARGET", description = "Where the copy is, or is to be.")
    String target = "";

    @Mixin
    VersionOptions past = new VersionOptions();

    @Option(
            names = "--property",
            order = 3,
            paramLabel = "K=V",
            description = "A table property in which the copy differs.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--replace", order = 4, description = "Overwrite another table, or a copy that has been changed.")
    boolean replace;

    @Override
    void run(Terminal terminal) {
        Instant time = past.time();
        SiltContext context = context();
        Clone clone = Clone.of(DeltaTable.open(source, context), DeltaTable.at(target, context));
        if (past.version != null) {
            clone.version(past.version);
        }
        if (time != null) {
            clone.timestamp(time);
        }
        if (replace) {
            clone.replace();
        }
        properties.forEach(clone::property);
        CloneResult result;
        try (Progress progress = new Progress(terminal, "Copying")) {
            result = clone.onProgress(done -> progress.updateBytes(done.bytesDone(), done.bytesPlanned()))
                    .run();
        }
        report(
                terminal,
                "Version " + result.version() + " of the copy equals version " + result.sourceVersion()
                        + " of the source" + (result.committed() ? "" : " already") + ". Copied "
                        + Figures.count(result.filesCopied(), "file") + ", " + Figures.size(result.bytesCopied()) + ".",
                Metrics.of(result));
    }
}
