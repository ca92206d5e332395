package dev.silt.cli;

import dev.silt.compaction.erase.Erasure;
import dev.silt.compaction.erase.ErasureResult;
import dev.silt.compaction.erase.ErasureResult.Remainder;
import dev.silt.compaction.health.Figures;
import dev.silt.table.model.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs an {@link Erasure}, and lists where the erased values may remain. */
@Command(name = "silt erase", description = "Deletes rows and their traces, and says what remains until when.")
final class EraseCommand extends TableCommand {
    @Option(
            names = "--where",
            order = 1,
            paramLabel = "SQL",
            description = "The rows to erase. The history gets none of the condition's values.")
    @Nullable
    String where;

    @Option(
            names = "--keys",
            order = 2,
            paramLabel = "FILE",
            description = "A file with only the key columns of the rows to erase, or - for standard input.")
    List<String> keys = new ArrayList<>();

    @Mixin
    InputOptions inputOptions = new InputOptions();

    @Override
    void run(Terminal terminal) {
        require(where == null || keys.isEmpty(), "Give --where or --keys, not both.");
        ErasureResult result;
        try (Progress progress = new Progress(terminal, "Erasing")) {
            Erasure erasure = Erasure.of(open());
            if (where != null) {
                erasure.where(where);
            } else if (!keys.isEmpty()) {
                erasure.keys(inputOptions.input(keys, terminal, progress));
            }
            result = erasure.run();
        }
        Map<String, @Nullable Object> metrics = Metrics.of(result);
        metrics.put(
                "remaining",
                result.remaining().stream()
                        .map(left -> Json.object("place", left.place().name(), "until", until(left)))
                        .toList());
        if (json) {
            terminal.println(json(metrics));
        } else {
            describe(result).forEach(terminal::println);
        }
    }

    private static List<String> describe(ErasureResult result) {
        List<String> lines = new ArrayList<>();
        lines.add("Version " + result.version() + ": deleted " + Figures.count(result.rowsDeleted(), "row")
                + ", rewrote " + Figures.count(result.filesRewritten(), "file") + ", and removed "
                + Figures.count(result.filesVacuumed(), "old file") + " and "
                + Figures.count(result.logFilesDeleted(), "log file") + ".");
        lines.add(
                result.remaining().isEmpty()
                        ? "Nothing remains in the table's folder of rows that were deleted up to version "
                                + result.erasedUpTo() + "."
                        : "Run this again when the times below have passed. Values may remain in:");
        result.remaining().forEach(left -> lines.add("  " + describe(left) + "."));
        if (result.erasedUpTo() < result.version()) {
            lines.add(
                    "Rows that other operations deleted after version " + result.erasedUpTo() + " remain for longer.");
        }
        lines.add("Backups, clones and the old object versions of a bucket are not reached.");
        return lines;
    }

    private static String describe(Remainder left) {
        String until = until(left);
        return switch (left.place()) {
            case LIVE_FILES -> "files of the latest version, behind deletion vectors, until a run can rewrite them";
            case OLD_FILES -> "old data files and change files, until " + (until != null ? until : "a later vacuum");
            case LOG ->
                "the statistics of old commits and checkpoints, until "
                        + (until != null ? until : "the log is cleaned up, which needs delta.enableExpiredLogCleanup");
            case DELETED_KEYS -> "the salted hashes of deleted keys, until " + until;
            case PARTITION_NAMES -> "the names of partition folders, which the log keeps for longer than all else";
            case REPAIR_COPIES -> "the old log files that a repair kept in _silt_replaced, until you delete them";
        };
    }

    /** The time until which a value remains, rounded up so that a run at the printed time is not too early. */
    private static @Nullable String until(Remainder left) {
        Instant time = left.until();
        return time == null
                ? null
                : time.plusSeconds(1).truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
