package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.compaction.verify.Repair;
import dev.silt.compaction.verify.RepairResult;
import dev.silt.table.Internals;
import dev.silt.table.model.Fault;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a {@link Repair}, which only lists its changes unless {@code --apply} is given. */
@Command(
        name = "silt repair",
        description = "Makes checkpoints and checksums anew, and removes missing files from a table.")
final class RepairCommand extends TableCommand {
    @Option(names = "--apply", order = 1, description = "Make the repairs. Without this, they are only listed.")
    boolean apply;

    private boolean faultsRemain;

    @Override
    void run(Terminal terminal) {
        Repair repair = Repair.of(Internals.unread(location, context()));
        RepairResult result = (apply ? repair.apply() : repair).run();
        faultsRemain = result.remainingCount() > 0;
        if (!json) {
            result.repairs()
                    .forEach(fault -> terminal.println(action(fault) + " " + fault.file() + ": " + fault.problem()));
            result.remaining().forEach(fault -> terminal.println("Cannot repair " + fault));
        }
        Map<String, @Nullable Object> metrics = Metrics.of(result);
        metrics.put("repairs", VerifyCommand.toJson(result.repairs()));
        metrics.put("remaining", VerifyCommand.toJson(result.remaining()));
        report(terminal, summary(result), metrics);
    }

    @Override
    boolean foundFaults() {
        return faultsRemain;
    }

    private String action(Fault fault) {
        if (fault.kind() == Fault.Kind.DATA_FILE) {
            return apply ? "Removed" : "Would remove";
        }
        return apply ? "Replaced" : "Would replace";
    }

    private String summary(RepairResult result) {
        if (result.repairCount() == 0 && !faultsRemain) {
            return "There is nothing to repair.";
        }
        StringBuilder text = new StringBuilder(apply ? "Repaired " : "Would repair ")
                .append(Figures.count(result.repairCount(), "fault"));
        text.append(faultsRemain ? ", and cannot repair " + Figures.number(result.remainingCount()) + "." : ".");
        if (result.filesRemoved() > 0) {
            text.append(apply ? " Version " + result.version() + " removes " : " A new version would remove ")
                    .append(Figures.count(result.filesRemoved(), "missing file"))
                    .append(result.filesWithoutRowCount() > 0 ? " with at least " : " with ")
                    .append(Figures.count(result.rowsRemoved(), "row"))
                    .append('.');
        }
        if (result.keptAside() != null) {
            text.append(" What was replaced is kept in ")
                    .append(result.keptAside())
                    .append('.');
        }
        return text.append(apply || result.repairCount() == 0 ? "" : " Add --apply to do so.")
                .toString();
    }
}
