package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.compaction.verify.Verify;
import dev.silt.compaction.verify.VerifyResult;
import dev.silt.table.Internals;
import dev.silt.table.model.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@link Verify}, and exits with a failure if it finds a fault. */
@Command(
        name = "silt verify",
        description = "Looks for damage in the log and the files, and lists each fault's remedy.")
final class VerifyCommand extends TableCommand {
    @Option(
            names = "--deep",
            order = 1,
            description = "Also read every page, and check the statistics and constraints.")
    boolean deep;

    private boolean foundFaults;

    /** Faults as {@code --json} prints them. */
    static List<Map<String, @Nullable Object>> toJson(List<Fault> faults) {
        List<Map<String, @Nullable Object>> objects = new ArrayList<>();
        for (Fault fault : faults) {
            Map<String, @Nullable Object> object = Metrics.of(fault);
            object.put("kind", fault.kind().name());
            objects.add(object);
        }
        return objects;
    }

    @Override
    void run(Terminal terminal) {
        Verify verify = Verify.of(Internals.unread(location, context()));
        VerifyResult result;
        try (Progress progress = new Progress(terminal, "Verifying")) {
            verify.onProgress(done -> progress.updateBytes(done.bytesDone(), done.bytesPlanned()));
            verify.onFault(fault -> {
                if (!json) {
                    // The bar would garble the list.
                    progress.close();
                    terminal.println(fault.file() + ": " + fault.problem());
                    terminal.println("  " + fault.remedy());
                }
            });
            result = (deep ? verify.deep() : verify).run();
        }
        foundFaults = !result.isSound();
        Map<String, @Nullable Object> metrics = Metrics.of(result);
        metrics.put("faults", toJson(result.faults()));
        String checked = "the log up to version " + result.version() + " and " + Figures.count(result.files(), "file")
                + (deep ? " with " + Figures.count(result.rows(), "row") : "");
        report(
                terminal,
                "Checked " + checked + ": "
                        + (result.isSound() ? "no fault" : Figures.count(result.faultCount(), "fault")) + ".",
                metrics);
    }

    @Override
    boolean foundFaults() {
        return foundFaults;
    }
}
