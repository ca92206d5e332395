package dev.silt.cli;

import dev.silt.compaction.Compaction;
import dev.silt.compaction.OptimizeBuilder;
import dev.silt.compaction.OptimizeResult;
import dev.silt.compaction.health.Figures;
import dev.silt.table.DeltaTable;
import dev.silt.zorder.ZOrder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a {@link Compaction}, or with {@code --zorder-by} a {@link ZOrder}. */
@Command(name = "silt optimize", description = "Packs small files into large ones, or Z-orders or clusters them.")
final class OptimizeCommand extends TableCommand {
    @Option(names = "--zorder-by", order = 1, paramLabel = "A,B", description = "Z-order by 1 to 8 columns or fields.")
    @Nullable
    String zOrderBy;

    @Option(
            names = "--full",
            order = 2,
            description = "With --zorder-by or clustering, rewrite the files that are in order too.")
    boolean full;

    @Option(
            names = "--where",
            order = 3,
            paramLabel = "SQL",
            description = "Only the partitions that meet this condition.")
    @Nullable
    String where;

    @Option(
            names = "--target-file-size",
            order = 4,
            paramLabel = "SIZE",
            converter = Amounts.Size.class,
            description = "Default: the table's delta.targetFileSize, or 256MiB.")
    @Nullable
    Long targetFileSize;

    @Option(names = "--purge", order = 5, description = "Rewrite every file that has deleted rows.")
    boolean purge;

    @Option(
            names = "--time-limit",
            order = 6,
            paramLabel = "TIME",
            converter = Amounts.Time.class,
            description = "Commit what is finished within a time such as 10m, and stop.")
    @Nullable
    Duration timeLimit;

    @Option(names = "--dry-run", order = 7, description = "Say what would be rewritten, and change nothing.")
    boolean dryRun;

    @Override
    void run(Terminal terminal) {

        require(timeLimit == null || !timeLimit.isZero(), "--time-limit must be more than zero.");
        OptimizeBuilder<?> optimize = builder(open());
        if (where != null) {
            optimize.where(where);
        }
        if (targetFileSize != null) {
            optimize.targetFileSize(targetFileSize);
        }
        if (purge) {
            optimize.purge();
        }
        if (timeLimit != null) {
            optimize.timeLimit(timeLimit);
        }
        if (dryRun) {
            optimize.dryRun();
        }
        OptimizeResult result;
        try (Progress progress = new Progress(terminal, "Rewriting")) {
            result = optimize.onProgress(done -> progress.updateBytes(done.bytesDone(), done.bytesPlanned()))
                    .run();
        }
        report(terminal, describe(result), Metrics.of(result));
    }

    private OptimizeBuilder<?> builder(DeltaTable table) {
        if (zOrderBy == null) {
            require(
                    !full || !table.snapshot().clusteringColumns().isEmpty(),
                    "--full needs --zorder-by, or a clustered table.");
            return full ? Compaction.of(table).full() : Compaction.of(table);
        }
        ZOrder order = ZOrder.of(table, CommaList.split(zOrderBy));
        return full ? order.full() : order;
    }

    private String describe(OptimizeResult result) {
        String removed = files(result.filesRemoved(), result.bytesRemoved());
        String rest = (result.binsLost() == 0
                        ? ""
                        : " Another writer changed " + Figures.count(result.binsLost(), "group") + " of files first.")
                + (result.finished() ? "" : " The time limit ended the run.");
        if (result.filesRemoved() == 0) {
            return rest.isEmpty()
                    ? "Nothing to rewrite in version " + result.version() + "."
                    : "Nothing was committed." + rest;
        }
        if (dryRun) {
            return "Would rewrite " + removed + " in " + Figures.count(result.partitions(), "partition") + ".";
        }
        return "Version " + result.version() + ": rewrote " + removed + " as "
                + files(result.filesAdded(), result.bytesAdded()) + " in " + Amounts.seconds(elapsed()) + "." + rest
                + (rest.isEmpty() ? "" : " Run it again for the rest.");
    }

    private static String files(long count, long bytes) {
        return Figures.count(count, "file") + " (" + Figures.size(bytes) + ")";
    }
}
