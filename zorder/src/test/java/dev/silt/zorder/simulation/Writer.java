package dev.silt.zorder.simulation;

import dev.silt.columnar.StorageException;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.AlterBuilder;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.CommitBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Scan;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.zorder.ZOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs random operations. Each commit carries the writer's name and the step's number as an application version. */
final class Writer {
    private static final int SHARED_KEYS = 12;
    private static final List<String> SWITCHES =
            List.of("delta.enableDeletionVectors", "delta.enableChangeDataFeed", "delta.enableRowTracking");

    final String name;
    final List<Step> steps = new ArrayList<>();

    private final DeltaTable table;
    private final Random random;
    private final AtomicLong freshIds;
    private final Map<String, ToLongFunction<Step>> operations = new TreeMap<>();
    /** Seeds the step's values, so that a repeat of it has the same. */
    private long stepSeed;

    private long firstFreshId;
    private long appenderOffset;

    Writer(String name, DeltaTable table, long seed, AtomicLong freshIds) {
        this.name = name;
        this.table = table;
        this.random = new Random(seed);
        this.freshIds = freshIds;
        operations.put(
                "append",
                step -> once(table.write(put(step, freshRows()))).run().version());
        operations.put(
                "upsert",
                step -> once(table.merge(put(step, sharedRows()))
                                .on("id")
                                .whenMatchedUpdateAll()
                                .whenNotMatchedInsertAll())
                        .run()
                        .version());
        operations.put("add or insert", this::addOrInsert);
        operations.put("update", this::update);
        operations.put("delete", this::delete);
        operations.put("overwrite partition", this::overwritePartition);
        operations.put("read and replace", this::readAndReplace);
        operations.put("merge own scan", this::mergeOwnScan);
        operations.put("appender", step -> throughAppender(table.appender(), put(step, freshRows())));
        operations.put(
                "upserting appender",
                step -> throughAppender(table.appender().upsertOn("id"), put(step, sharedRows())));
        operations.put("alter", step -> alter());
        operations.put("restore", this::restore);
    }

    void run(int count) {
        List<String> names = List.copyOf(operations.keySet());
        for (int i = 0; i < count; i++) {
            if (random.nextInt(4) == 0) {
                maintain();
            }
            Step step = new Step(names.get(random.nextInt(names.size())));
            steps.add(step);
            stepSeed = random.nextLong();
            firstFreshId = freshIds.getAndAdd(3);
            run(step);
            if (step.committed && step.name.endsWith("appender")) {
                appenderOffset = steps.size();
            }
        }
    }

    private void run(Step step) {
        try {
            step.version = operations.get(step.name).applyAsLong(step);
            step.committed = true;
        } catch (ConflictException | StorageException certain) {
            step.outcome = certain instanceof ConflictException ? "conflict" : "store failed";
        } catch (UnknownOutcomeException unknown) {
            step.outcome = "unknown";
            if (random.nextBoolean() && step.name.equals("append")) {
                repeat(step);
            } else {
                step.committed = settle(unknown);
                step.version = unknown.version();
            }
        }
    }

    /** Its application version makes a step safe to repeat without knowing what became of it. */
    private void repeat(Step step) {
        while (!step.committed) {
            try {
                long unused = operations.get(step.name).applyAsLong(step);
                step.committed = true;
            } catch (ConflictException | StorageException | UnknownOutcomeException again) {
                step.outcome = "repeated";
            }
        }
    }

    private static boolean settle(UnknownOutcomeException unknown) {
        for (int tries = 1; ; tries++) {
            try {
                return unknown.settle();
            } catch (UnknownOutcomeException still) {
                if (tries == 20) {
                    throw still;
                }
            }
        }
    }

    /** None of these changes a row, whatever becomes of it. */
    private void maintain() {
        try {
            switch (random.nextInt(4)) {
                case 0 -> Compaction.of(table).purge().run();
                case 1 -> ZOrder.of(table, "id", "amount").run();
                case 2 -> Vacuum.of(table).run();
                default -> table.checkpoint();
            }
        } catch (StorageException | UnknownOutcomeException injected) {
            // The check of every version shows that it did no harm.
        }
    }

    private <B extends CommitBuilder<B>> B once(B builder) {
        return builder.transaction(name, steps.size());
    }

    private String part() {
        return "p" + Math.floorMod(stepSeed, 3);
    }

    private List<Row> freshRows() {
        return LongStream.range(firstFreshId, firstFreshId + 3)
                .mapToObj(id -> new Row(id, part(), id % 10))
                .toList();
    }

    private List<Row> sharedRows() {
        return new Random(stepSeed)
                .longs(3, 0, SHARED_KEYS)
                .distinct()
                .mapToObj(id -> new Row(id, part(), steps.size()))
                .toList();
    }

    private static List<Row> put(Step step, List<Row> source) {
        step.effect = (rows, earlier) -> source.forEach(row -> rows.put(row.id(), row));
        return source;
    }

    private long addOrInsert(Step step) {
        List<Row> source = sharedRows();
        step.effect = (rows, earlier) ->
                source.forEach(row -> rows.merge(row.id(), row, (old, added) -> old.plus(added.amount())));
        return once(table.merge(source)
                        .on("id")
                        .whenMatched()
                        .update("amount = t.amount + s.amount")
                        .whenNotMatchedInsertAll())
                .run()
                .version();
    }

    private long update(Step step) {
        long rest = random.nextInt(4);
        String part = part();
        step.effect = (rows, earlier) ->
                rows.replaceAll((id, row) -> row.amount() % 4 == rest ? new Row(id, part, row.amount() + 1) : row);
        return once(table.update().set("amount = amount + 1, part = ?", part).where("amount % 4 = ?", rest))
                .run()
                .version();
    }

    private long delete(Step step) {
        long rest = random.nextInt(5);
        step.effect = (rows, earlier) -> rows.values().removeIf(row -> row.amount() % 5 == rest);
        return once(table.deleteWhere("amount % 5 = ?", rest)).run().version();
    }

    private long overwritePartition(Step step) {
        List<Row> source = freshRows();
        step.effect = (rows, earlier) -> {
            rows.values().removeIf(row -> row.part().equals(source.get(0).part()));
            source.forEach(row -> rows.put(row.id(), row));
        };
        return once(table.write(source).overwritePartitions()).run().version();
    }

    /** The model adds to the rows as they are just before the commit, so any change that the read missed shows. */
    private Scan readForAdding(Step step) {
        String part = part();
        step.effect = (rows, earlier) -> rows.replaceAll((id, row) -> row.part().equals(part) ? row.plus(100) : row);
        return table.snapshot().scan().where("part = ?", part);
    }

    private long readAndReplace(Step step) {
        Scan read = readForAdding(step);
        try (Stream<Row> rows = read.stream(Row.class)) {
            return once(table.write(rows.map(row -> row.plus(100)))
                            .replaceWhere("part = ?", part())
                            .derivedFrom(read))
                    .run()
                    .version();
        }
    }

    private long mergeOwnScan(Step step) {
        return once(table.merge(readForAdding(step)).on("id").whenMatched().update("amount = s.amount + 100"))
                .run()
                .version();
    }

    private long throughAppender(AppenderBuilder options, List<Row> rows) {
        CompletableFuture<Long> version;
        try (Appender appender = options.maxDelay(Duration.ofDays(1)).open()) {
            version = appender.append(rows, new OffsetRange(name + " offset", appenderOffset, steps.size()));
        }
        return version.join();
    }

    private long alter() {
        String unique = name + "_" + steps.size();
        AlterBuilder alter = once(table.alter());
        return switch (random.nextInt(4)) {
            case 0 -> alter.addColumns(unique + " INT").run();
            case 1 -> alter.addConstraint(unique, "amount >= 0").run();
            default ->
                alter.setProperty(SWITCHES.get(random.nextInt(SWITCHES.size())), "" + random.nextBoolean())
                        .run();
        };
    }

    private long restore(Step step) {
        int version = (int) Math.max(0, table.snapshot().version() - random.nextInt(4));
        step.effect = (rows, earlier) -> {
            rows.clear();
            rows.putAll(earlier.get(version));
        };
        return once(Restore.of(table).toVersion(version)).run().version();
    }
}
