package dev.silt.bench.scale;

import dev.silt.bench.shape.ManyFiles;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.health.Inspection;
import dev.silt.compaction.maintain.Maintenance;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.compaction.verify.Verify;
import dev.silt.sql.SqlSession;
import dev.silt.sql.sync.Sync;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Each operation on a table of very many files, in the order in which they run. Each opens the table anew, and checks its result. */
final class ManyFilesCase {
    private static final int FILES_PER_PARTITION = 1000;
    private static final int FEWEST_PARTITIONS = 10;

    private final Path table;
    private final ManyFiles shape;

    /** A step, with the figure that it must give. */
    record Step(String name, long expected, ToLongFunction<DeltaTable> work) {}

    /** For a table in a folder, which gets another for the target of a sync. {@code files} is rounded to whole partitions. */
    ManyFilesCase(Path folder, long files) {
        int partitions = (int) Math.max(FEWEST_PARTITIONS, files / FILES_PER_PARTITION);
        table = folder.resolve("table");
        shape = new ManyFiles((int) Math.max(2, files / partitions) * partitions, partitions, false);
    }

    /** Takes a folder and a number of files, and runs all steps once, or those that are named after them. */
    public static void main(String[] arguments) throws IOException {
        ManyFilesCase test = new ManyFilesCase(Path.of(arguments[0]), Long.parseLong(arguments[1]));
        if (!Files.exists(test.table)) {
            test.create();
        }
        List<String> names = List.of(arguments).subList(2, arguments.length);
        for (Step step : test.steps()) {
            if (names.isEmpty() || names.contains(step.name)) {
                Cost cost = test.run(step);
                System.out.printf(
                        Locale.ROOT, "%-17s %8.2f s %4d MiB%n", step.name, cost.seconds(), cost.heapBytes() >> 20);
            }
        }
    }

    void create() throws IOException {
        shape.write(table);
    }

    Cost run(Step step) {
        return Cost.of(() -> {
            long result = step.work.applyAsLong(DeltaTable.open(table.toString()));
            if (result != step.expected) {
                throw new IllegalStateException(step.name + " gave " + result + " in place of " + step.expected + ".");
            }
        });
    }

    List<Step> steps() {
        long partitions = shape.partitions();
        long each = shape.files() / partitions;
        long tombstones = shape.files() - partitions;
        // By then one file is appended, partition 3 is deleted, and partition 4 is merged into one file.
        long left = shape.files() + 2 - 2 * each;
        long rows = shape.files() + 1 - each;
        return List.of(
                new Step(
                        "append",
                        1,
                        open -> open.append(List.of(ManyFiles.Row.of(0, -1))).filesAdded()),
                new Step("first checkpoint", 53, DeltaTable::checkpoint),
                new Step(
                        "read a partition",
                        each,
                        open -> open.snapshot()
                                .scan()
                                .where("part = 7")
                                .explain()
                                .rowsReturned()),
                new Step("count(*)", shape.files() + 1, open -> (Long) Objects.requireNonNull(
                        sql("SELECT count(*) FROM").get(0).get(0))),
                new Step(
                        "scan",
                        shape.files() + 1,
                        open -> open.snapshot().scan().explain().rowsReturned()),
                new Step(
                        "SHOW PARTITIONS",
                        partitions,
                        open -> sql("SHOW PARTITIONS").size()),
                new Step(
                        "inspect",
                        shape.files() + 1,
                        open -> Inspection.of(open).run().files()),
                new Step("delete", each, open -> open.delete("id = 3").rowsDeleted()),
                new Step(
                        "merge",
                        each,
                        open -> open.merge(List.of(ManyFiles.Row.of(4, 4)))
                                .on("id")
                                .whenMatchedUpdateAll()
                                .run()
                                .rowsUpdated()),
                new Step("checkpoint", 55, DeltaTable::checkpoint),
                new Step("verify", 0, open -> Verify.of(open).run().faultCount()),
                new Step(
                        "sync",
                        rows,
                        open -> Sync.of(open, DeltaTable.at(table + "-copy"))
                                .run()
                                .rowsInserted()),
                new Step(
                        "vacuum",
                        tombstones + 2 * each,
                        open -> Vacuum.of(open)
                                .retain(Duration.ZERO)
                                .force()
                                .run()
                                .files()
                                .size()),
                new Step(
                        "optimize, dry run",
                        left - 1,
                        open -> Compaction.of(open).dryRun().run().filesRemoved()),
                new Step(
                        "optimize",
                        2 * each,
                        open -> Compaction.of(open)
                                .where("part IN (5, 6)")
                                .run()
                                .filesRemoved()),
                new Step("maintain", partitions - 1, ManyFilesCase::maintain),
                new Step(
                        "count afterwards",
                        rows,
                        open -> open.snapshot().scan().where("value = 0").count()));
    }

    /** Returns the number of files that are left. */
    private static long maintain(DeltaTable open) {
        RuntimeException failure = Maintenance.of(open).run().get(0).failure();
        if (failure != null) {
            throw failure;
        }
        return Internals.log(open).latest().fileCount();
    }

    private List<List<@Nullable Object>> sql(String start) {
        return new SqlSession().execute(start + " delta.`" + table + "`").rows();
    }
}
