package dev.silt.flink.job;

import dev.silt.columnar.InvalidCallException;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.OptimizeBuilder;
import dev.silt.flink.optimize.DistributedOptimize;
import dev.silt.table.DeltaTable;
import dev.silt.zorder.ZOrder;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The jar's main program: {@code silt optimize} on a cluster. */
@Command(name = "flink run silt-flink-job.jar", sortOptions = false)
public final class OptimizeJob {
    @Parameters(paramLabel = "TABLE", description = "A URI, or a folder that every machine has at the same path.")
    String location = "";

    @Option(names = "--zorder-by", paramLabel = "A,B", description = "Z-order by 1 to 8 columns or fields.")
    @Nullable
    String zOrderBy;

    @Option(names = "--full", description = "With --zorder-by or clustering, rewrite the files that are in order too.")
    boolean full;

    @Option(names = "--where", paramLabel = "SQL", description = "Only the partitions that meet this condition.")
    String where = "true";

    @Option(names = "--target-file-size", paramLabel = "SIZE", description = "Such as 128mb. Default: the table's.")
    @Nullable
    MemorySize targetFileSize;

    @Option(names = "--purge", description = "Rewrite every file that has deleted rows.")
    boolean purge;

    @Option(names = "--dry-run", description = "Say what would be rewritten, and change nothing.")
    boolean dryRun;

    private OptimizeJob() {}

    /** Runs the job. It throws on failure and never calls {@code System.exit}, since the process may be Flink's own. */
    public static void main(String[] arguments) throws Exception {
        OptimizeJob job = new OptimizeJob();
        CommandLine parser =
                new CommandLine(job).setExpandAtFiles(false).registerConverter(MemorySize.class, MemorySize::parse);
        try {
            parser.parseArgs(arguments);
        } catch (CommandLine.ParameterException e) {
            throw new InvalidCallException(e.getMessage() + System.lineSeparator() + parser.getUsageMessage());
        }
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        DeltaTable table = DeltaTable.open(job.location, FlinkSettings.context(flink));
        DistributedOptimize.run(job.operation(table), flink).ifPresent(System.out::println);
    }

    private OptimizeBuilder<?> operation(DeltaTable table) {
        OptimizeBuilder<?> operation;
        if (zOrderBy == null) {
            operation = full ? Compaction.of(table).full() : Compaction.of(table);
        } else {
            operation = full ? ZOrder.of(table, zOrderBy).full() : ZOrder.of(table, zOrderBy);
        }
        if (targetFileSize != null) {
            operation.targetFileSize(targetFileSize.getBytes());
        }
        if (purge) {
            operation.purge();
        }
        if (dryRun) {
            operation.dryRun();
        }
        return operation.where(where);
    }
}
